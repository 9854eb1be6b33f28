apiVersion: bmclab/v1
kind: Scenario
name: deleted-heir-keeps-no-server
description: A waiting maintenance that is deleted while the Server is being handed to it does not keep that Server for ever.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply: &maintenance
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}}
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: InMaintenance}}}
  - apply: {<<: *maintenance, metadata: {name: inspection}}
  - eventually: {object: ServerMaintenance/default/inspection, condition: {type: Ready, reason: Queued}}
  - eventually: {settled: 1s}
  - name: hand-over
    fault: {name: slow, api: &patch {from: prod, verb: patch, object: Server/node-system-0}, hold: true, times: 1}
  - delete: {object: ServerMaintenance/default/repair}
  - eventually: {api: *patch, since: hand-over}
  - delete: {object: ServerMaintenance/default/inspection}
  - name: the hand-over may still arrive
    holds: {object: ServerMaintenance/default/inspection, exists: true, for: 3s}
  - clear: slow
  - eventually: {objects: ServerMaintenance, count: 0}
  - eventually: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: null}, status: {state: Available}}}
