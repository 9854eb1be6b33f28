apiVersion: bmclab/v1
kind: Scenario
name: lost-reply-repeats-no-restart
description: A restart whose reply is lost is not sent again.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: ask
    fault: {name: lossy, request: {op: Power}, loseReply: true, times: 1}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: graceful-restart-server}}
  - eventually: {settled: 3s}
  - holds: {request: {op: Power, applied: true}, since: ask, count: 1}
