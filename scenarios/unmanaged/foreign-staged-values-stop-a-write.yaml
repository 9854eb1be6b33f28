apiVersion: bmclab/v1
kind: Scenario
name: foreign-staged-values-stop-a-write
description: Nothing is staged beside someone else's values. What the settings staged for an earlier spec is theirs, and is taken back.
tags: [unmanaged]
requires: [reference-behaviour]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - name: other settings stage a value, and go
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: other}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.1"
        settingsFlow: [{name: network, priority: 1, settings: {PxeRetryCount: "7"}}]
  - include: ../steps/pass-the-gate.yaml
  - delete: {object: BIOSSettings/other}

  - name: tune
    include: ../steps/tune-unmanaged-node.yaml
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate, message: "staged: PxeRetryCount"}}
  - include: ../steps/pass-the-gate.yaml
  - never: {request: {op: WriteBIOS}, since: tune}
  - name: further passes begin
    label: {object: BIOSSettings/tune, set: {look: again}}
  - eventually: {request: {op: Read, path: "*/Bios"}, count: {min: 2}, since: further passes begin}
  - holds:
      object: BIOSSettings/tune
      match: {status: {state: Failed}}
      condition: {type: Ready, reason: PendingSettingsCheck, message: "someone else has staged: PxeRetryCount"}
  - eventually: {settled: 1s}

  - name: a boot ends it
    host: {bmc: node, do: reboot}
  - eventually: &waiting {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate, current: true}}
  - include: ../steps/pass-the-gate.yaml
  - holds: {object: BIOSSettings/tune, match: {status: {staged: {ProcTurboMode: Disabled}}}}

  - name: its own value is no stranger's after an edit
    patch:
      object: BIOSSettings/tune
      merge: {spec: {settingsFlow: [{name: network, priority: 1, settings: {PxeRetryCount: "5"}}]}}
  - eventually: *waiting
  - include: ../steps/pass-the-gate.yaml
  - holds: {bmc: node, match: {pendingBios: {PxeRetryCount: 5, ProcTurboMode: null}}}
  - holds: {object: BIOSSettings/tune, match: {status: {staged: {PxeRetryCount: "5", ProcTurboMode: null}}}}

  - name: nor is it left behind by a spec that the host has already
    patch:
      object: BIOSSettings/tune
      merge: {spec: {settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Enabled}}]}}
  - eventually: *waiting
  - eventually: {settled: 1s}
  - include: ../steps/pass-the-gate.yaml
  - holds: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - holds: {bmc: node, match: {pendingBios: {PxeRetryCount: null}}}
