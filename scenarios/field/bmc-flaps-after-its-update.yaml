# Reported in https://bugs.launchpad.net/ironic/+bug/2092398, and Ironic's release note bmc-validation-after-firmware-update
apiVersion: bmclab/v1
kind: Scenario
name: bmc-flaps-after-its-update
description: A BMC that is silent after its update, and then fails half of the reads, is waited for and not restarted.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, quirks: flaps-after-update}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {firmwareVersion: "7.1", updates: {installed: 1, failed: 0}}}
  - never: {object: BMCVersion/node, match: {status: {state: Failed}}}
  - never: {request: {op: ResetManager}}
