# Reported in Ironic's release note fix-firmware-update-new-task-state
apiVersion: bmclab/v1
kind: Scenario
name: new-task-is-no-failure
description: A task in the state New is polled on.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: dell, quirks: task-starts-new}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - eventually: {object: BMCVersion/node, match: {status: {upgradeTask: {state: New}}}}
  - holds: {object: BMCVersion/node, condition: {type: Ready, reason: Flashing}}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {firmwareVersion: "7.1", updates: {installed: 1, failed: 0}}}
  - never: {object: BMCVersion/node, match: {status: {state: Failed}}}
