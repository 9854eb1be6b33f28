apiVersion: bmclab/v1
kind: Scenario
name: hanging-bmcs-hold-nobody-up
description: With more BMCs hanging than there are workers for Servers, the one that answers is still discovered.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-max-concurrent-reconciles=2]}]
fleet:
  - {name: hanging, count: 6, owner: prod, unreached: true}
  - {name: node, owner: prod}
faults:
  - {name: silence, request: {bmc: hanging}, hold: true}

steps:
  - eventually: {request: {bmc: hanging, op: Read}, count: 6}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}, within: 25s}
  - holds: {request: {bmc: hanging, op: Read}, count: 6}
