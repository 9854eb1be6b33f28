apiVersion: bmclab/v1
kind: Scenario
name: shards-on-separate-networks
description: Three instances, each attached to one network, never even try another's.
tags: [core, sharding, portable]

instances:
  - {name: prod, networks: [az-a]}
  - {name: canary, watchFilter: experimental, networks: [az-b]}
  - {name: edge, watchFilter: edge, networks: [az-c]}

fleet:
  - {name: rack, count: 2, profile: dell, network: az-a, owner: prod}
  - {name: spare, count: 2, profile: hpe, network: az-b, owner: canary}
  - {name: far, count: 2, network: az-c, owner: edge}

steps:
  - include: ../steps/claim-in-each-shard.yaml
  - holds: {request: {from: prod, bmc: rack, op: Power, applied: true}, since: claim, count: 1}
  - holds: {request: {from: canary, bmc: spare, op: Power, applied: true}, since: claim, count: 1}
  - holds: {request: {from: edge, bmc: far, op: Power, applied: true}, since: claim, count: 1}
  # The wait spans a resync of every instance.
  - never: {request: {from: prod, network: [az-b, az-c]}, for: 3s}
  - never: {request: {from: canary, network: [az-a, az-c]}}
  - never: {request: {from: edge, network: [az-a, az-b]}}
