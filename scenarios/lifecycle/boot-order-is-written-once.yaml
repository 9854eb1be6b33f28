apiVersion: bmclab/v1
kind: Scenario
name: boot-order-is-written-once
description: A Server's boot order reaches its BMC in one write, and is not sent again.
tags: [lifecycle]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: order
    patch:
      object: Server/node-system-0
      merge: {spec: {bootOrder: [{name: second, priority: 2, device: Boot0001}, {name: first, priority: 1, device: Boot0002}]}}
  - eventually: {request: {op: SetBoot, applied: true}, since: order}
  - holds: {request: {op: Write}, since: order, count: 1, for: 3s}
