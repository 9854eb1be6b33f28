apiVersion: bmclab/v1
kind: Scenario
name: slips-are-named
description: A value that cannot be used is refused or named in a condition, and holds nothing else up.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - refused:
      apply: &user
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}, rotationPeriod: 30d}
      message: must be in h, m and s
  - apply:
      - {<<: *user, metadata: {name: patient}, spec: {userName: patient, roleID: ReadOnly, bmcRef: {name: node}, rotationPeriod: 99999999999h}}
      - {<<: *user, spec: {userName: robot, roleID: Readonly, bmcRef: {name: node}}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {name: fix}
        spec: {serverRef: {name: node-system-0}, serverPower: "on"}
  - eventually: {object: BMCUser/patient, condition: {type: Ready, reason: InvalidSpec, message: rotationPeriod}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: Refused, message: role "Readonly"}}
  - eventually: {object: ServerMaintenance/default/fix, condition: {type: Ready, reason: InvalidSpec, message: must be On or Off}}
  - holds: {request: {op: WriteAccount}, count: {max: 4}, for: 2s}
  - never: {object: Server/node-system-0, match: {status: {state: Maintenance}}}
