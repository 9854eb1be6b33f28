# Reported in https://github.com/bmc-toolbox/bmclib/pull/267
apiVersion: bmclab/v1
kind: Scenario
name: empty-version-is-unknown
description: An empty version is no reason to flash, and no failure of an update.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet:
  - {name: node, owner: prod, quirks: empty-version}
  - {name: blank, owner: prod, firmwareVersion: "7.1"}

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2}
  - fault: {name: blank, request: {bmc: blank, op: Read, path: /redfish/v1/Managers/BMC}, merge: {FirmwareVersion: ""}}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - {include: ../steps/update-bmc.yaml, with: {bmc: blank}}
  - eventually: {object: BMCVersion/blank, condition: {type: Ready}}
  - holds: {object: BMCVersion/blank, condition: {type: Ready, reason: VersionUnknown}}
  - clear: blank
  - eventually: {object: BMCVersion/blank, condition: {type: Ready, status: True, reason: Completed}}
  - never: {request: {bmc: blank, op: Update}}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {firmwareVersion: "7.1", updates: {installed: 1, failed: 0}}}
  - never: {object: BMCVersion/node, match: {status: {state: Failed}}}
