apiVersion: bmclab/v1
kind: Scenario
name: one-settings-object-per-host
description: A second BIOSSettings for a host shows Conflict and writes nothing, until the first is deleted.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - include: ../steps/tune-unmanaged-node.yaml
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: rival}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.1"
        settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "112"}}]
  - name: before the gate opens
    eventually: {object: BIOSSettings/rival, condition: {type: Ready, reason: Conflict}, within: 10s}
  - include: ../steps/pass-the-gate.yaml
  - eventually: {object: BIOSSettings/rival, condition: {type: Ready, reason: Conflict}, within: 10s}
  - holds: {request: {op: WriteBIOS}, count: 1, for: 500ms}
  - holds: {bmc: node, match: {pendingBios: {ProcTurboMode: Disabled}}}
  - delete: {object: BIOSSettings/tune}
  - eventually: {object: BIOSSettings/rival, condition: {type: Ready, reason: WaitingForGate}, within: 10s}
