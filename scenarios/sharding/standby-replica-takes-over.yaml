apiVersion: bmclab/v1
kind: Scenario
name: standby-replica-takes-over
description: When the leader is killed, the other replica of the instance serves the next claim.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod, replicas: 2}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - holds: {bmc: node, match: {sessions: 1}}
  - name: kill
    instance: {name: prod, do: kill, replica: leader, as: first}
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {bmc: node, match: {power: On}}
  - holds: {request: {from: prod/first, op: Power}, count: 2}
  - holds: {request: {from: prod, op: Power}, since: kill, count: 1}
