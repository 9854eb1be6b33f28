apiVersion: bmclab/v1
kind: Scenario
name: claim-decides-the-power
description: A claimed host is switched off and on as its claim says, with one request each.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: edit
    patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: Off}}}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: On}}}
  - eventually: {settled: 1s}
  - holds: {request: {op: Power, applied: true}, since: edit, count: 2}
