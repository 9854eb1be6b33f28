# Reported in Ironic's release note fix-dell-silent-failure, and https://github.com/bmc-toolbox/bmclib/pull/352
apiVersion: bmclab/v1
kind: Scenario
name: purged-task-is-judged-by-its-job
description: An iDRAC purges the task. A scheduled job means a reboot, and no job means a failure.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod, args: [--firmware-settle-time=1s]}]
fleet:
  - {name: node, owner: prod, profile: dell, quirks: task-purged}
  - {name: spoilt, owner: prod, profile: dell, quirks: task-purged}

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersion
      metadata: {name: spoilt}
      spec: {serverRef: {name: spoilt-system-0}, version: "2.2", image: {URI: "https://images.invalid/corrupt-bios-2.2.bin"}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {biosVersion: "2.2", updates: {installed: 1, failed: 0}}}
  - eventually: {object: BIOSVersion/spoilt, expr: "object.status.state == 'Failed' || object.status.flash.phase == 'Verifying'"}
  - holds: {object: BIOSVersion/spoilt, match: {status: {state: Failed}}}
  - never: {object: BIOSVersion/spoilt, match: {status: {state: Completed}}}
  - holds: {request: {bmc: spoilt, op: Update}, count: 1}
