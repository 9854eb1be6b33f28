apiVersion: bmclab/v1
kind: Scenario
name: tenant-notices-no-move
description: A claimed server changes hands with its claim, boot configuration and Secret. Its host gets no request, and its claim stays Bound.
tags: [sharding, sweep]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      - {apiVersion: v1, kind: Secret, metadata: {name: ignition}, stringData: {ignition: "{}"}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web}
        spec: {image: "os:1", power: On, ignitionSecretRef: {name: ignition}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}
  - refused: {move: {object: Server/node-system-0, to: canary}, message: add --allow-busy}

  - name: move
    move: {object: Server/node-system-0, to: canary, allowBusy: true}
  - eventually: {request: {from: canary, path: /redfish/v1/Systems/*}}
  - each: {kind: [BMC, BMCSecret, Server, ServerClaim, ServerBootConfiguration]}
    steps:
      - holds: {objects: "${each.kind}", selector: metal.ironcore.dev/watch-filter=experimental, count: 1}
  - holds: {object: Secret/default/ignition, match: {metadata: {labels: {metal.ironcore.dev/watch-filter: experimental}}}}
  - never: {request: {op: Write}, since: move, for: 1s}
  - never: {object: ServerClaim/default/web, match: {status: {phase: Unbound}}, since: move}
  - never: {object: Server/node-system-0, expr: "object.status.state != 'Reserved'", since: move}
  - never: {sequence: [{request: {from: canary}}, {request: {from: prod}}]}

  - name: the new owner serves the claim
    patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - eventually: {request: {from: canary, op: Power, applied: true}}
