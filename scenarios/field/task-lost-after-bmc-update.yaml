# Reported in https://github.com/ironcore-dev/metal-operator/issues/617
apiVersion: bmclab/v1
kind: Scenario
name: task-lost-after-bmc-update
description: An iLO forgets the task of its own update. The version that is read back decides.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: hpe, quirks: task-lost-after-update}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {firmwareVersion: "7.1", updates: {installed: 1, failed: 0}}}
  - never: {object: BMCVersion/node, match: {status: {state: Failed}}}
