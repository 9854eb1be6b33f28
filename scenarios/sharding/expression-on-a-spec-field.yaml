apiVersion: bmclab/v1
kind: Scenario
name: expression-on-a-spec-field
description: Two instances divide the BMCs by a field of the spec, and an edit to that field hands one over.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - {name: prod, expression: "object.kind != 'UnmanagedServer' && (object.kind != 'BMC' || object.spec.serverLifecycle == 'Managed')"}
  - {name: ironic, expression: "object.kind in ['BMCSecret', 'UnmanagedServer'] || object.spec.serverLifecycle == 'External'"}
fleet:
  - {name: node, owner: prod}
  - {name: lent, owner: ironic, enroll: unmanaged}

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {object: UnmanagedServer/lent, condition: {type: Ready, status: True}}
  - never: {request: {from: ironic, bmc: node}}
  - patch: {object: BMC/node, merge: {spec: {serverLifecycle: External}}}
  - eventually: {request: {from: prod, bmc: node, op: Logout, applied: true}}
  - eventually: {request: {from: ironic, bmc: node, op: Read}}
  - never: {request: {from: prod, bmc: lent}}
