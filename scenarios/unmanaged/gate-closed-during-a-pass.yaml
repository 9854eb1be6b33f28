apiVersion: bmclab/v1
kind: Scenario
name: gate-closed-during-a-pass
description: A gate that closes while the operator waits for the BMC stops the write.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - fault: {name: busy, request: {op: WriteBIOS}, status: 503}
  - include: ../steps/tune-unmanaged-node.yaml
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {request: {op: WriteBIOS}}
  - name: stall
    fault: {name: slow, request: {op: Read, path: /redfish/v1/Systems/1/Bios}, hold: true}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1/Bios, applied: false}, since: stall}
  - name: close
    annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: null}}
  - clear: busy
  - clear: slow
  - never: {request: {op: WriteBIOS}, since: close, for: 2s}
