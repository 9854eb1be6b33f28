apiVersion: bmclab/v1
kind: Scenario
name: move-waits-for-a-discovery
description: >-
  A host that has booted for its discovery reports to its present owner, so a move waits for that.
  One that was running already moves at once, and reports to the new owner after its next boot.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet:
  - {name: booting, owner: prod}
  - {name: running, owner: prod, power: On}
faults:
  # It is a long self-test, as far as anyone can tell.
  - {name: slow, request: {bmc: booting, op: Power}, status: 204}

steps:
  - eventually: {object: Server/booting-system-0, condition: {type: PoweringOn, status: True}}
  - refused: {move: {object: BMC/booting, to: canary, allowBusy: true, within: 500ms}, message: it has booted for its discovery}
  - clear: slow
  - move: {object: BMC/booting, to: canary, allowBusy: true}
  - eventually: {object: Server/booting-system-0, condition: {type: Ready, reason: Available}}

  - eventually: {object: Server/running-system-0, condition: {type: Ready, reason: WaitingForRegistration}}
  - move: {object: BMC/running, to: canary, allowBusy: true}
  - eventually: {api: {from: canary, verb: patch, kind: Secret}}
  - host: {bmc: running, do: reboot}
  - eventually: {object: Server/running-system-0, condition: {type: Ready, reason: Available}}
