apiVersion: bmclab/v1
kind: Scenario
name: annotations-need-the-switch
description: Without the switch, neither the scope annotation nor its variable changes what an instance owns.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod, env: {SCOPE_ANNOTATION: test}}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - annotate: {object: [BMC/node, BMCSecret/node, Server/node-system-0], set: {metal.ironcore.dev/scope: elsewhere}}
  - include: ../steps/reserve-node.yaml
  - never: {request: {op: Logout}}
