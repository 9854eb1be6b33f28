apiVersion: bmclab/v1
kind: Scenario
name: drain-keeps-the-last-status
description: A restart of a BMC that is under way when the BMC is asked to drain is still recorded as accepted, so the next owner can follow it.
tags: [sharding]
requires: [reference-behaviour, drain]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault: {name: slow, request: {op: ResetManager}, hold: true, times: 1}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {request: {op: ResetManager}}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/drain: now}}
  - clear: slow
  - eventually: {object: BMC/node, match: {metadata: {annotations: {metal.ironcore.dev/drained: now}}}}
  - holds: {object: BMC/node, condition: {type: Reset, status: True}}

  - annotate: {object: BMC/node, set: {metal.ironcore.dev/drain: null}}
  - eventually: {object: BMC/node, condition: {type: Reset, reason: ResetComplete}}
  - holds: {request: {op: ResetManager}, count: 1}
