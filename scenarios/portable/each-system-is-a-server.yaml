apiVersion: bmclab/v1
kind: Scenario
name: each-system-is-a-server
description: Of two hosts behind one BMC, a claim switches on only the one that it names.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, systems: 2}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available, powerState: Off}}, count: 2}
  - eventually: {settled: 1s}
  - name: claim
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {serverRef: {name: node-system-1}, image: "os:1", power: On}
  - eventually: {bmc: node, system: 1, match: {power: On, bootedFrom: network}}
  - eventually: {settled: 1s}
  - never: {bmc: node, system: 0, match: {power: On}, since: claim}
