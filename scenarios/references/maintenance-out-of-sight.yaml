apiVersion: bmclab/v1
kind: Scenario
name: maintenance-out-of-sight
description: A maintenance cannot take another instance's Server, and one that leaves the scope leaves its host as it is.
tags: [references]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet:
  - {name: node, owner: prod}
  - {name: spare, owner: canary}

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair, labels: {metal.ironcore.dev/watch-filter: experimental}}
      spec: {serverRef: {name: node-system-0}, policy: Enforced, serverPower: On}
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: Pending}}, condition: {type: Ready, reason: NotFound}}
  - never: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {}}}, for: 1s}
  - label: {object: ServerMaintenance/default/repair, set: {metal.ironcore.dev/watch-filter: null}}
  - eventually: {object: Server/node-system-0, match: {status: {powerState: On}}, condition: {type: Ready, reason: InMaintenance}}
  - name: hide
    label: {object: ServerMaintenance/default/repair, set: {metal.ironcore.dev/watch-filter: experimental}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Maintenance}}, condition: {type: Ready, reason: NotFound}}
  - never: {request: {bmc: node, op: Write}, since: hide, for: 2s}
