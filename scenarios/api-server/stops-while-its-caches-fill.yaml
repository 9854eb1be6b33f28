apiVersion: bmclab/v1
kind: Scenario
name: stops-while-its-caches-fill
description: An instance that has not got its first list of Servers does nothing, and still stops when it is asked to.
tags: [api-server, portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, unreached: true}]
faults: [{name: slow, api: {from: prod, verb: [list, watch], kind: Server}, holdReply: true}]

steps:
  - eventually: {api: {kind: Server}}
  - instance: {name: prod, do: stop}
  - never: {request: {from: prod}}
