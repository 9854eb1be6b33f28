apiVersion: bmclab/v1
kind: Scenario
name: requests-have-limits
description: A BMC that does not answer in time gets a condition, and no BMC gets more requests than the rate allows.
tags: [faults]
requires: [reference-behaviour]

instances:
  - {name: impatient, args: [--server-resync-interval=1h, --bmc-request-timeout=2s]}
  - {name: sparing, watchFilter: sparing, args: [--bmc-request-rate=1]}
fleet:
  - {name: silent, owner: impatient}
  - {name: node, owner: sparing}
faults:
  - {name: silence, request: {bmc: silent, op: Read}, hold: true}
  - {name: wait, request: {bmc: node, op: Read}, hold: true}

steps:
  - eventually: {request: {bmc: node, op: Read}}
  - clear: wait
  - name: discovery takes more than 30 requests
    never: {request: {bmc: node}, count: {min: 20}, for: 6s}
  - eventually: {object: BMC/silent, condition: {type: Ready, reason: ConnectionFailed}, within: 20s}
  - clear: silence
  - eventually: {object: BMC/silent, condition: {type: Ready, status: True}}
