# Reported in Ironic's release note fix-bios-fw-flash
apiVersion: bmclab/v1
kind: Scenario
name: finished-task-still-needs-a-reboot
description: The task of a BIOS update ends once the image is staged. The host is rebooted all the same.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: dell, quirks: task-ends-when-staged}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {sequence: [{request: {op: Update}}, {request: {op: Power, body: {ResetType: "On"}}}]}
  - holds: {bmc: node, match: {biosVersion: "2.2", updates: {installed: 1, failed: 0}}}
