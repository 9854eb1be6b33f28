apiVersion: bmclab/v1
kind: Scenario
name: drained-claim-outlasts-its-deletion
description: A claim that is deleted halfway through a move stays until the move is finished, so that the new owner releases its server.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: a move that ends after its first object
    each: {object: [BMC/node, ServerClaim/default/web]}
    steps:
      - annotate: {object: "${each.object}", set: {metal.ironcore.dev/drain: now}}
      - eventually: {object: "${each.object}", match: {metadata: {annotations: {metal.ironcore.dev/drained: now}}}}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/watch-filter: experimental}}
  - delete: {object: ServerClaim/default/web}
  - name: the claim is held
    holds: {object: ServerClaim/default/web, match: {status: {phase: Bound}}, for: 2s}
  - move: {object: Server/node-system-0, to: canary, allowBusy: true}
  - eventually: {object: ServerClaim/default/web, exists: false}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
