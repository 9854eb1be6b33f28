apiVersion: bmclab/v1
kind: Scenario
name: every-staged-value-is-remembered
description: Settings gain a value before their reboot, and then lose the first ones. Those are still known as their own, and taken back.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - fault: {name: stuck, request: {op: Power}, status: 409}
  - {include: ../steps/tune-server.yaml, with: {bmc: node}}
  - eventually: {request: {op: Power, status: 409}}
  - patch: {object: BIOSSettings/node, merge: {spec: {settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled, PxeRetryCount: "8"}}]}}}
  - eventually: {bmc: node, match: {pendingBios: {PxeRetryCount: 8}}}
  - patch: {object: BIOSSettings/node, merge: {spec: {settingsFlow: [{name: cpu, priority: 1, settings: {PxeRetryCount: "8"}}]}}}
  - eventually: {object: BIOSSettings/node, condition: {type: Ready, current: true}}
  - holds: {object: BIOSSettings/node, condition: {type: Ready, reason: Rebooting}}
  - holds: {bmc: node, match: {pendingBios: {ProcTurboMode: null, PxeRetryCount: 8}}}
