apiVersion: bmclab/v1
kind: Scenario
name: flux-style-selectors
description: Instances that select by a label, as Flux shards do, each serve their own BMC and claim.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - {name: main, labelSelector: "!sharding.fluxcd.io/shard"}
  - {name: shard1, labelSelector: sharding.fluxcd.io/shard=shard1}
fleet:
  - {name: plain, owner: main}
  - {name: node, owner: shard1, labels: {sharding.fluxcd.io/shard: shard1}}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web, labels: {sharding.fluxcd.io/shard: shard1}}
      spec: {image: "os:1", power: On}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - move: {object: Server/plain-system-0, to: shard1}
  - eventually: {request: {from: shard1, bmc: plain, path: /redfish/v1/Systems/*}}
  - never: {request: {from: main, bmc: node}}
  - never: {request: {from: shard1, bmc: plain, op: Write}, for: 1s}
