# Reported in Ironic's release note fix-dell-silent-failure, and https://github.com/bmc-toolbox/bmclib/pull/352
apiVersion: bmclab/v1
kind: Scenario
name: purged-task-is-judged-by-its-job
description: An iDRAC purges the task. A scheduled job means a reboot, and no job means a failure.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet:
  - {name: node, owner: prod, profile: dell, quirks: task-purged}
  - {name: spoilt, owner: prod, profile: dell, quirks: task-purged}

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2}
  - {include: ../steps/flash-bios.yaml, with: {bmc: node, image: bios-9.1.bin}}
  - {include: ../steps/flash-bios.yaml, with: {bmc: spoilt, image: corrupt-bios-9.1.bin}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {biosVersion: "9.1", updates: {installed: 1, failed: 0}}}
  - eventually: {object: BIOSVersion/spoilt, match: {status: {state: Failed}}}
  - never: {object: BIOSVersion/spoilt, match: {status: {state: Completed}}}
  - holds: {request: {bmc: spoilt, op: Update}, count: 1}
