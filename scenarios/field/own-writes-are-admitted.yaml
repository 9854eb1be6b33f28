# Reported in https://github.com/ironcore-dev/metal-operator/issues/416
apiVersion: bmclab/v1
kind: Scenario
name: own-writes-are-admitted
description: Nothing that guards an update under way refuses the operator's own writes, and the object can be deleted afterwards.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - eventually: {bmc: node, match: {updates: {writing: 1}}}
  - eventually: {object: BIOSVersion/node, match: {status: {state: InProgress}}, condition: {type: Ready, reason: Flashing}}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - delete: {object: BIOSVersion/node}
  - eventually: {object: BIOSVersion/node, exists: false}
  - never: {api: {from: prod, verb: [create, update, patch, delete], kind: [BIOSVersion, ServerMaintenance], status: [400, 403, 422]}}
