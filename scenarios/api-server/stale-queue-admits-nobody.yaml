apiVersion: bmclab/v1
kind: Scenario
name: stale-queue-admits-nobody
description: An approval admits no maintenance that was withdrawn or has a rival before it, although the cache shows neither.
tags: [api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: a, owner: prod}, {name: b, owner: prod}]

steps:
  - apply:
      - &claim
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: a}
        spec: {image: "os:1", power: On, serverRef: &a {name: a-system-0}}
      - {<<: *claim, metadata: {name: b}, spec: {image: "os:1", power: On, serverRef: &b {name: b-system-0}}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Reserved}, count: 2}
  - apply:
      - &maintenance
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {name: withdrawn}
        spec: {serverRef: *a, policy: OwnerApproval, serverPower: Off}
      - {<<: *maintenance, metadata: {name: second}, spec: {serverRef: *b, policy: OwnerApproval}}
  - eventually: {objects: ServerMaintenance, condition: {type: Ready, reason: WaitingForApproval}, count: 2}
  - instance: {name: prod, do: stop}
  - name: fresh cache
    instance: {name: prod, do: start}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: fresh cache}

  - fault: {name: stale, api: {from: prod, verb: watch, kind: ServerMaintenance}, hold: true}
  - delete: {object: ServerMaintenance/default/withdrawn}
  - apply: {<<: *maintenance, metadata: {name: urgent}, spec: {serverRef: *b, policy: OwnerApproval, priority: 9}}
  - label: {object: [ServerClaim/default/a, ServerClaim/default/b], set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - never: &taken {objects: Server, match: {spec: {serverMaintenanceRef: {}}}, any: true, for: 2s}
  - eventually: {object: ServerMaintenance/default/second, condition: {type: Ready, reason: Queued}}
  - never: {<<: *taken, for: 0s}
  - clear: stale
  - eventually: {object: ServerMaintenance/default/urgent, match: {status: {state: InMaintenance}}}
  - eventually: {object: ServerMaintenance/default/withdrawn, exists: false}
  - never: {object: Server/a-system-0, match: {spec: {serverMaintenanceRef: {}}}}
