apiVersion: bmclab/v1
kind: Scenario
name: accepted-restart-outlasts-a-conflict
description: A restart that the BMC has accepted is reported so, although the Server was edited meanwhile.
tags: [lifecycle, faults]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: asked
    fault: {name: slow, request: &restart {op: Power}, holdReply: true}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: hard-restart-server}}
  - eventually: {request: *restart, since: asked}
  - label: {object: Server/node-system-0, set: {rack: "7"}}
  - clear: slow
  - name: the outcome is known
    eventually: {object: Server/node-system-0, condition: {type: OperationDone, reason: Accepted}, within: 10s}
  - holds: {request: *restart, since: asked, count: 1}
