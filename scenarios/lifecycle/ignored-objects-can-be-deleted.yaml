apiVersion: bmclab/v1
kind: Scenario
name: ignored-objects-can-be-deleted
description: An object that is ignored or being moved is not worked on, but its deletion is.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      - &claim
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: older, annotations: {metal.ironcore.dev/operation: ignore-reconciliation}}
        spec: {image: "os:1", power: On}
      - {<<: *claim, metadata: {name: child, annotations: {metal.ironcore.dev/operation: ignore-propagated}}}
      - {<<: *claim, metadata: {name: moving, annotations: {metal.ironcore.dev/moving: "true"}}}
      - {<<: *claim, metadata: {name: web}}
  - eventually: {objects: ServerClaim, match: {status: {phase: Bound}}, any: true}
  - never: {objects: ServerClaim, match: {status: {}}, expr: "object.metadata.name != 'web'", any: true}
  - annotate: {object: ServerClaim/default/web, set: {metal.ironcore.dev/operation: ignore}}
  - delete: {object: ServerClaim/default/web}
  - eventually: {object: ServerClaim/default/web, exists: false}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - annotate: {object: ServerClaim/default/moving, set: {metal.ironcore.dev/moving: null}}
  - eventually: {object: ServerClaim/default/moving, match: {status: {phase: Bound}}}
