apiVersion: bmclab/v1
kind: Scenario
name: busy-move-under-the-fence
description: >-
  A claimed server moves to the recommended shard and back. On kind that is under the shipped
  policies and the shard's fence. The local backend runs the same two scopes as processes.
tags: [core, deployment]
requires: [reference-behaviour]

instances:
  - {name: prod, overlay: config/default}
  - {name: canary, overlay: overlays/shard-experimental, watchFilter: experimental}
fleet: [{name: node, owner: prod}]

steps:
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}, within: 90s}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}
  - name: there and back
    each: {owner: [canary, prod]}
    steps:
      - name: move
        move: {object: Server/node-system-0, to: "${each.owner}", allowBusy: true}
      - eventually: {request: {from: "${each.owner}", op: Login}, since: move}
  - never: {request: {op: Write}, since: there and back, for: 1s}
  - never: {object: ServerClaim/default/web, match: {status: {phase: Unbound}}, since: there and back}
