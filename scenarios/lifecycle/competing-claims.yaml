apiVersion: bmclab/v1
kind: Scenario
name: competing-claims
description: Five claims for three servers give three bindings, and a freed server goes to a claim that waits.
tags: [lifecycle, portable]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: rack, count: 3, owner: prod}]

steps:
  - apply:
      - &claim
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: first}
        spec: {image: "os:1", power: On}
  - eventually: {object: ServerClaim/default/first, match: {status: {phase: Bound}}}
  - apply:
      - {<<: *claim, metadata: {name: a}}
      - {<<: *claim, metadata: {name: b}}
      - {<<: *claim, metadata: {name: c}}
      - {<<: *claim, metadata: {name: d}}
  - eventually: {objects: ServerClaim, match: {status: {phase: Bound}}, count: 3}
  - delete: {object: ServerClaim/default/first}
  - eventually: {object: ServerClaim/default/first, exists: false}
  - eventually: {objects: ServerClaim, match: {status: {phase: Bound}}, count: 3}
  - never: {objects: ServerClaim, match: {status: {phase: Bound}}, count: {min: 4}, for: 1s}
