apiVersion: bmclab/v1
kind: Scenario
name: approval-goes-with-its-maintenance
description: A maintenance that is deleted stays until it has read its queue and its claim, and has taken the approval off that claim.
tags: [api-server]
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
      spec: {serverRef: {name: node-system-0}, policy: OwnerApproval}
  - eventually: {object: ServerMaintenance/default/repair, condition: {type: Ready, reason: WaitingForApproval}}
  - fault: {name: unsure, api: {from: prod, verb: list, kind: ServerMaintenance}, status: 500}
  - name: approve
    label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - eventually: {api: {verb: list, kind: ServerMaintenance}, since: approve}
  - name: the cache does not stand in for a read that failed
    never: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {}}}, for: 300ms}
  - clear: unsure
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: InMaintenance}}}

  - fault: {name: claim, api: {from: prod, verb: get, kind: ServerClaim}, status: 500}
  - name: delete
    delete: {object: ServerMaintenance/default/repair}
  - eventually: {api: {verb: get, kind: ServerClaim}, since: delete}
  - holds: &held {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {name: repair}}}, since: delete, for: 1500ms}
  - name: queue
    fault: {name: queue, api: {from: prod, verb: list, kind: ServerMaintenance}, status: 500}
  - clear: claim
  - eventually: {api: {verb: list, kind: ServerMaintenance}, since: queue}
  - holds: {<<: *held, for: 1s}
  - name: labels
    fault: {name: labels, api: {from: prod, verb: patch, kind: ServerClaim}, status: 500}
  - clear: queue
  - eventually: {api: {verb: patch, kind: ServerClaim}, since: labels}
  - holds: {object: ServerMaintenance/default/repair, exists: true, for: 300ms}
  - clear: labels
  - eventually: {object: ServerMaintenance/default/repair, exists: false}
  - holds: {object: ServerClaim/default/web, match: {metadata: {labels: null}}}
