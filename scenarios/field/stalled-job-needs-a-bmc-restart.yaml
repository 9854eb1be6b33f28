# Reported in https://github.com/ironcore-dev/metal-operator/issues/453
apiVersion: bmclab/v1
kind: Scenario
name: stalled-job-needs-a-bmc-restart
description: A task that is Completed, 100% and Critical has failed. The next attempt restarts the BMC first, and gets through.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: dell, quirks: update-stalls}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - eventually: {object: BIOSVersion/node, expr: "object.status.state == 'Failed' || object.status.flash.phase == 'Verifying'"}
  - holds: {object: BIOSVersion/node, match: {status: {state: Failed}}, condition: {type: Ready, reason: UpgradeTaskFailed}}
  - holds: {request: {op: Update}, count: 1}
  - name: retry
    annotate: {object: BIOSVersion/node, set: {metal.ironcore.dev/operation: retry}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {sequence: [{request: {op: ResetManager}}, {request: {op: Update}}], since: retry}
  - holds: {bmc: node, match: {biosVersion: "2.2", updates: {installed: 1, failed: 1}}}
