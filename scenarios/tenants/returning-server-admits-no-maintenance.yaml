apiVersion: bmclab/v1
kind: Scenario
name: returning-server-admits-no-maintenance
description: A Server that is derived again looks unclaimed for a moment. No maintenance takes it then, and each still needs its approval.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: On}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}, policy: OwnerApproval, serverPower: Off}
  - eventually: &waiting {object: ServerMaintenance/default/repair, condition: {type: Ready, reason: WaitingForApproval}}
  - name: the Server has no state yet
    fault: {name: slow, api: {from: prod, verb: update, kind: Server}, hold: true}
  - name: forget
    delete: {object: Server/node-system-0}
  - eventually: {api: {verb: create, kind: Server, status: 201}, since: forget}
  - eventually:
      object: ServerMaintenance/default/repair
      expr: object.status.conditions[0].message.matches('goes back to its claim|is not in Maintenance yet')
  - never: &taken {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {}}}, for: 1s}
  - eventually: {object: ServerMaintenance/default/repair, condition: {type: Ready, message: goes back to its claim first}}
  - clear: slow
  - eventually: {object: Server/node-system-0, match: {spec: {serverClaimRef: {name: web}}}}
  - never: {<<: *taken, for: 0s}
  - eventually: *waiting
  - never: {request: {op: Write}, since: forget}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Maintenance, powerState: Off}}}
