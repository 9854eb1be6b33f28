apiVersion: bmclab/v1
kind: Scenario
name: finalizers-outlast-an-outage
description: A claim or a maintenance that is deleted stays until its Server has been told, however the API server fails.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, count: 2, owner: prod}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web}
        spec: {image: "os:1", power: On, serverRef: {name: node-0-system-0}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {name: repair}
        spec: {serverRef: {name: node-1-system-0}}
  - eventually: {object: Server/node-0-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: InMaintenance}}}
  - fault: {name: reads, api: {from: prod, verb: get, kind: Server}, status: 500}
  - fault: {name: writes, api: {from: prod, verb: patch, kind: Server}, status: 500}
  - name: delete
    delete: {object: [ServerClaim/default/web, ServerMaintenance/default/repair]}
  - holds: &claim-stays {object: ServerClaim/default/web, exists: true, since: delete, for: 1s}
  - holds: &maintenance-stays {object: ServerMaintenance/default/repair, exists: true, since: delete}
  - eventually: {api: {verb: get, object: Server/node-0-system-0}, since: delete, count: {min: 2}}
  - eventually: {api: {verb: get, object: Server/node-1-system-0}, since: delete, count: {min: 2}}
  - clear: reads
  - eventually: {api: {verb: patch, object: Server/node-0-system-0}, since: delete}
  - eventually: {api: {verb: patch, object: Server/node-1-system-0}, since: delete}
  - holds: *claim-stays
  - holds: *maintenance-stays
  - clear: writes
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
