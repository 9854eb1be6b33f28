apiVersion: bmclab/v1
kind: Scenario
name: settings-finish-once-across-a-move
description: >-
  A move that is asked for while a BIOS write is under way waits for its answer.
  The values are sent once, the tenant's host is rebooted once, and the maintenance ends.
tags: [sharding, sweep]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - fault: {name: slow, request: {op: WriteBIOS}, delay: 2s, times: 1}
  - name: tune
    include: ../steps/tune-server.yaml
    with: {bmc: node}
  - eventually: {request: {op: WriteBIOS}}
  - move: {object: BMC/node, to: canary, allowBusy: true}
  - eventually: {object: BIOSSettings/node, match: {status: {state: Applied}}}
  - eventually: {objects: ServerMaintenance, count: 0}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - holds: {bmc: node, match: {power: On, bios: {ProcTurboMode: Disabled}}}
  - holds: {request: {op: WriteBIOS}, count: 1}
  - holds: {request: {op: Power}, since: tune, count: 2}
  - never: {object: ServerClaim/default/web, match: {status: {phase: Unbound}}, since: tune}
  - never: {sequence: [{request: {from: canary}}, {request: {from: prod}}]}
