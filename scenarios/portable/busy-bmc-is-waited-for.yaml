apiVersion: bmclab/v1
kind: Scenario
name: busy-bmc-is-waited-for
description: A BMC that answers 503 for a while delays a claim, and no more.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, match: {status: {state: Available, powerState: Off}}}
  - fault: {name: busy, request: {op: [SetBoot, Power]}, status: 503, times: 2}
  - include: ../steps/reserve-node.yaml
  - holds: {bmc: node, match: {bootedFrom: network}}
