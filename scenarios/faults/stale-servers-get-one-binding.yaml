apiVersion: bmclab/v1
kind: Scenario
name: stale-servers-get-one-binding
description: While its cache of Servers is stale, an instance binds a claim once, and still frees what a claim or a maintenance took.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, count: 3, owner: prod}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 3}
  # Two steps, so that the read below is the new process's, which has filled its caches by then.
  - instance: {name: prod, do: stop}
  - name: fresh cache
    instance: {name: prod, do: start}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: fresh cache}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: Server}, hold: true}
  - name: the first patch adds the finalizer, and the second names the Server
    fault: {name: refused, api: {from: prod, verb: patch, kind: ServerClaim}, status: 500, skip: 1, times: 1}
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {object: ServerClaim/default/web, match: {spec: {serverRef: {}}}}
  - never: {objects: Server, match: {spec: {serverClaimRef: {}}}, count: {min: 2}}
  - delete: {object: ServerClaim/default/web}
  - eventually: {object: ServerClaim/default/web, exists: false}
  - holds: {object: Server/node-0-system-0, match: {metadata: {annotations: {metal.ironcore.dev/claim-deleted: default/web}}}}

  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-2-system-0}}
  - eventually: {object: Server/node-2-system-0, match: {spec: {serverMaintenanceRef: {name: repair}}}}
  - delete: {object: ServerMaintenance/default/repair}
  - eventually: {object: ServerMaintenance/default/repair, exists: false}
  - holds: {object: Server/node-2-system-0, match: {spec: {serverMaintenanceRef: null}}}
  - clear: stale
  - eventually: {objects: Server, match: {spec: {serverClaimRef: null}}, condition: {type: Ready, reason: Available}, count: 3}
