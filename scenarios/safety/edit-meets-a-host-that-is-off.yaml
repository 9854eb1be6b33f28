apiVersion: bmclab/v1
kind: Scenario
name: edit-meets-a-host-that-is-off
description: An attribute is dropped while the shutdown is on its way, and the host is switched on again.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - fault: {name: slow, request: {op: Power}, hold: true, times: 1}
  - {name: tune, include: ../steps/tune-server.yaml, with: {bmc: node}}
  - eventually: {request: {op: Power}, since: tune}
  - patch: {object: BIOSSettings/node, merge: {spec: {settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}}}
  - clear: slow
  - eventually: {object: BIOSSettings/node, condition: {type: Ready, reason: Applied, current: true}, within: 10s}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - holds: {bmc: node, match: {power: On}}
  - never: {object: BIOSSettings/node, condition: {type: Ready, reason: PendingSettingsCheck}}
