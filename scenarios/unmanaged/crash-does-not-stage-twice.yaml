apiVersion: bmclab/v1
kind: Scenario
name: crash-does-not-stage-twice
description: Killed after the BMC took the values but before it answered, the operator finishes without a second write.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - fault: {name: slow, request: {op: WriteBIOS}, holdReply: true}
  - include: ../steps/tune-unmanaged-node.yaml
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {request: {op: WriteBIOS, applied: true}}
  - instance: {name: prod, do: kill}
  - clear: slow
  - instance: {name: prod, do: start}
  - eventually:
      object: UnmanagedServer/node
      match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: null}}}
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}}
  - holds: {request: {op: WriteBIOS}, count: 1}
