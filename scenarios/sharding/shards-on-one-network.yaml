apiVersion: bmclab/v1
kind: Scenario
name: shards-on-one-network
description: Three instances keep to their own BMCs, although every BMC would answer any of them.
tags: [core, sharding, portable]

instances:
  - {name: prod}
  - {name: canary, watchFilter: experimental}
  - {name: edge, watchFilter: edge}

fleet:
  - {name: rack, count: 2, profile: dell, owner: prod}
  - {name: spare, count: 2, profile: hpe, owner: canary}
  - {name: far, count: 2, owner: edge}

steps:
  - include: ../steps/claim-in-each-shard.yaml
  - holds: {request: {from: prod, bmc: rack, op: Power, applied: true}, since: claim, count: 1}
  - holds: {request: {from: canary, bmc: spare, op: Power, applied: true}, since: claim, count: 1}
  - holds: {request: {from: edge, bmc: far, op: Power, applied: true}, since: claim, count: 1}
  # The wait spans a resync of every instance.
  - never: {request: {from: prod, bmc: [spare, far]}, for: 3s}
  - never: {request: {from: canary, bmc: [rack, far]}}
  - never: {request: {from: edge, bmc: [rack, spare]}}
