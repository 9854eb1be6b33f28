apiVersion: bmclab/v1
kind: Scenario
name: bmc-restarts-by-itself
description: A BMC that restarts, or is unplugged for a while, costs the operator its session and the tenant nothing.
tags: [faults]
requires: [reference-behaviour]

timeScale: 0.02
instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - eventually: {bmc: node, match: {bootedFrom: network}}
  - name: restart
    hardware: {bmc: node, do: restart}
  - eventually: {request: {op: Login, applied: true}, since: restart}
  - eventually: {object: BMC/node, condition: {type: Ready, status: True}}
  - hardware: {bmc: node, do: unplug}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: ConnectionFailed}}
  - hardware: {bmc: node, do: plug}
  - eventually: {object: BMC/node, condition: {type: Ready, status: True}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - never: {request: {op: Write}, since: restart}
  - holds: {bmc: node, match: {bootedFrom: network}, since: restart}
