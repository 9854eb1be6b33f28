apiVersion: bmclab/v1
kind: Scenario
name: one-value-beside-all-others
description: One instance takes one value of a label, and another takes every other value and none.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - {name: one, labelSelector: cluster.x-k8s.io/watch-filter=val1}
  - {name: rest, labelSelector: cluster.x-k8s.io/watch-filter!=val1}
fleet:
  - {name: val1, owner: one, labels: {cluster.x-k8s.io/watch-filter: val1}}
  - {name: val2, owner: rest, labels: {cluster.x-k8s.io/watch-filter: val2}}
  - {name: unlabelled, owner: rest}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 3}
  - never: {request: {from: one, bmc: [val2, unlabelled]}}
  - never: {request: {from: rest, bmc: val1}}
