apiVersion: bmclab/v1
kind: Scenario
name: gate-closed-once-it-is-taken
description: A gate that closes after the operator has named the opening, and before its write, stops the write.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - include: ../steps/tune-unmanaged-node.yaml
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - fault: {name: slow, api: {from: prod, verb: patch, object: UnmanagedServer/node}, holdReply: true}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: UnmanagedServer/node, expr: "'metal.ironcore.dev/gate-opening' in object.metadata.annotations"}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: null}}
  - clear: slow
  - name: the next pass clears the name away
    eventually: {object: UnmanagedServer/node, expr: "!has(object.metadata.annotations)"}
  - never: {request: {op: WriteBIOS}}
