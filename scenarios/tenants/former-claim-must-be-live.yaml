apiVersion: bmclab/v1
kind: Scenario
name: former-claim-must-be-live
description: A Server that is derived again goes back to a claim whose boot configuration the cache lacks, but not to one that is deleted.
tags: [lifecycle, api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: kept, owner: prod}, {name: left, owner: prod}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - instance: {name: prod, do: stop}
  - name: fresh cache
    instance: {name: prod, do: start}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: fresh cache}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: ServerBootConfiguration}, hold: true}
  - apply:
      - &claim
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web}
        spec: {image: "os:1", power: Off, serverRef: {name: kept-system-0}}
      - {<<: *claim, metadata: {name: old}, spec: {image: "os:1", power: Off, serverRef: {name: left-system-0}}}
  - eventually: {objects: ServerClaim, match: {status: {phase: Bound}}, count: 2}
  - fault: {name: slow, api: {from: prod, verb: delete, object: ServerBootConfiguration/default/old}, hold: true}
  - delete: {object: ServerClaim/default/old}
  - eventually: {api: {verb: delete, object: ServerBootConfiguration/default/old}}
  - eventually: {object: Server/left-system-0, condition: {type: Ready, reason: Available}}
  - annotate: {object: ServerClaim/default/web, set: {metal.ironcore.dev/operation: ignore}}
  - name: a claim that an earlier release bound has only its boot configuration to show for it
    patch: {object: ServerClaim/default/web, merge: {status: {systemUUID: null}}}
  - fault: {name: busy, request: {bmc: kept, op: Read, path: /redfish/v1/Systems/1/Processors}, status: 500, times: 1}
  - name: forget
    delete: {object: [Server/kept-system-0, Server/left-system-0]}
  - eventually: {object: Server/left-system-0, expr: "object.status.state in ['Discovery', 'Reserved']", since: forget}
  - never: {object: Server/left-system-0, match: {spec: {serverClaimRef: {}}}, since: forget}
  - eventually: {object: Server/kept-system-0, match: {status: {state: Initial}}, since: forget}
  - eventually: {object: Server/kept-system-0, match: {status: {state: Reserved}}}
  - holds: {object: Server/kept-system-0, match: {status: {processors: [{}]}}}
  - never: {request: {bmc: kept, op: Write}, since: forget}
  - clear: slow
  - eventually: {object: ServerClaim/default/old, exists: false}
