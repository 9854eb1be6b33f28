apiVersion: bmclab/v1
kind: Scenario
name: restart-is-over-when-the-bmc-was-away
description: A BMC that accepts a restart and goes on answering is not yet taken to have restarted.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: BMC/node, condition: {type: Ready, status: True}}
  - fault: {name: slow-to-go, request: {op: ResetManager}, status: 204}
  - name: ask
    annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMC/node, condition: {type: Reset, reason: UserRequested}, since: ask}
  - holds: {object: BMC/node, condition: {type: Reset, status: True}, for: 1s}
  - fault: {name: away, request: {op: Read}, status: 503, times: 2}
  - eventually: {object: BMC/node, condition: {type: Reset, reason: ResetComplete}}
