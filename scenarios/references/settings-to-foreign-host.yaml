apiVersion: bmclab/v1
kind: Scenario
name: settings-to-foreign-host
description: BIOSSettings cannot use the open gate of another instance's UnmanagedServer.
tags: [core, references]
requires: [ready-conditions]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet:
  - {name: rack, owner: prod}
  - {name: node, owner: canary, enroll: unmanaged, power: On, biosVersion: "2.1"}

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - name: open
    annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - include: ../steps/tune-unmanaged-node.yaml
  - eventually: &not-found
      object: BIOSSettings/tune
      condition: {type: Ready, status: False, reason: NotFound, message: UnmanagedServer "node" not found}
  - holds: {<<: *not-found, for: 2s}
  - never: {request: {bmc: node, op: Write}}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: "true"}}}}
  - name: heal
    label: {object: BIOSSettings/tune, set: {metal.ironcore.dev/watch-filter: experimental}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}}
  - holds: {request: {from: canary, bmc: node, op: WriteBIOS}, count: 1}
  - never: {request: {from: prod, bmc: node}}
