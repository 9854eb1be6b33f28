# Reported in https://github.com/ironcore-dev/metal-operator/pull/712
apiVersion: bmclab/v1
kind: Scenario
name: maintenance-ends-with-the-update
description: The maintenances of an update are deleted by their owner, also when the spec no longer names them.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, systems: 2}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2}
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - eventually: {bmc: node, match: {updates: {writing: 1}}}
  - holds: {objects: ServerMaintenance, match: {status: {state: InMaintenance}}, count: 2}
  - patch: {object: BMCVersion/node, merge: {spec: {serverMaintenanceRefs: null}}}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - eventually: {objects: ServerMaintenance, count: 0}
  - eventually: {objects: Server, match: {spec: {serverMaintenanceRef: null}}, count: 2}
  - holds: {bmc: node, match: {firmwareVersion: "7.1", updates: {installed: 1, failed: 0}}}
