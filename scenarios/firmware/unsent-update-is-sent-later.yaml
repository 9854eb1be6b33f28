apiVersion: bmclab/v1
kind: Scenario
name: unsent-update-is-sent-later
description: A request that never left the operator is no unknown one, even if the API server loses the reply to its record.
tags: [firmware, api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--firmware-settle-time=200ms]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: node}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: WaitingForGate}}
  - fault: {name: lossy, api: {from: prod, verb: update, object: BIOSVersion/node}, loseReply: true, times: 1}
  - include: ../steps/pass-the-gate.yaml
  - holds: {object: BIOSVersion/node, condition: {type: Ready, reason: RebootRequired}}
  - holds: {request: {op: Update}, count: 1}
