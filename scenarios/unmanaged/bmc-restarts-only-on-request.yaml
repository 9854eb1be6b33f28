apiVersion: bmclab/v1
kind: Scenario
name: bmc-restarts-only-on-request
description: The BMC of an unmanaged host is restarted once when someone asks, and the operator finds its way back in.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - name: ask
    annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMC/node, match: {status: {state: Pending}}, condition: {type: Reset, reason: UserRequested}, since: ask}
  - eventually: {object: BMC/node, match: {status: {state: Enabled}}, condition: {type: Reset, reason: ResetComplete}}
  - holds: {request: {op: Write}, count: 1, for: 2s}
  - holds: {bmc: node, match: {power: On, sessions: 1}}
