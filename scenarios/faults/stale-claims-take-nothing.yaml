apiVersion: bmclab/v1
kind: Scenario
name: stale-claims-take-nothing
description: A claim that has left the scope binds nothing, and an approval that was withdrawn admits nobody, whatever the cache says.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}, {name: spare, owner: prod}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - patch: {object: Server/spare-system-0, merge: {spec: {unclaimable: true}}}
  - apply: &claim
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web, labels: {metal.ironcore.dev/maintenance-needed: "true", metal.ironcore.dev/maintenance-approved: "true"}}
      spec: {image: "os:1", power: On, serverRef: {name: node-system-0}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}
  - apply: {<<: *claim, metadata: {name: late}, spec: {image: "os:1", power: On}}
  - eventually: {object: ServerClaim/default/late, condition: {type: Ready, message: no free Server}}
  # Two steps, so that the read below is the new process's, which has filled its caches by then.
  - instance: {name: prod, do: stop}
  - name: fresh cache
    instance: {name: prod, do: start}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: fresh cache}

  - name: stale
    fault: {name: stale, api: {from: prod, verb: watch, kind: ServerClaim}, hold: true}
  - label: {object: ServerClaim/default/late, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: null}}
  - patch: {object: Server/spare-system-0, merge: {spec: {unclaimable: false}}}
  - never: &taken {object: Server/spare-system-0, match: {spec: {serverClaimRef: {}}}, for: 2s}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}, policy: OwnerApproval, serverPower: Off}
  - eventually: {object: ServerMaintenance/default/repair, condition: {type: Ready}}
  - never: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {}}}}
  - eventually: {api: {verb: get, object: ServerClaim/default/late}, since: stale, count: {min: 2}}
  - never: {<<: *taken, for: 0s}
