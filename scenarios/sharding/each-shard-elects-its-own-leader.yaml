apiVersion: bmclab/v1
kind: Scenario
name: each-shard-elects-its-own-leader
description: Two instances under leader election hold a lease each, so neither waits for the other.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - {name: prod, replicas: 2}
  - {name: canary, watchFilter: experimental, replicas: 2}
fleet: [{name: rack, owner: prod}, {name: spare, owner: canary}]

steps:
  - eventually: {object: Lease/default/f26702e4.ironcore.dev, exists: true}
  - eventually: {object: Lease/default/experimental-f26702e4.ironcore.dev, exists: true}
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2}
  - never: {api: {from: canary, verb: [create, update], object: Lease/default/f26702e4.ironcore.dev}}
