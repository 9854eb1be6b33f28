apiVersion: bmclab/v1
kind: Scenario
name: busy-bmc-keeps-the-gate-open
description: A busy BMC is tried again within the opening, and a refusal ends it as Failed.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - fault: {name: busy, request: {op: WriteBIOS}, status: 503}
  - include: ../steps/tune-unmanaged-node.yaml
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {request: {op: WriteBIOS, status: 503}, count: {min: 3}, within: 10s}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: "true"}}}}
  - fault: {name: refuse, request: {op: WriteBIOS}, status: 400}
  - clear: busy
  - eventually:
      object: UnmanagedServer/node
      match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: null}}}
  - holds:
      object: BIOSSettings/tune
      match: {status: {state: Failed}}
      condition: {type: Ready, reason: SettingsRefused}
      for: 3s
  - holds: {request: {op: WriteBIOS, status: 400}, count: 1}
