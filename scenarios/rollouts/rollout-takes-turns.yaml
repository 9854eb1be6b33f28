apiVersion: bmclab/v1
kind: Scenario
name: rollout-takes-turns
description: New children and a new template reach one host at a time, in order. A child that waits for its gate keeps its place.
tags: [rollouts]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - &host {name: a, owner: prod, enroll: unmanaged, biosVersion: "2.1"}
  - {<<: *host, name: b}
  - {<<: *host, name: c, bios: {AdminPhone: "1"}}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 3}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {}
        rollout: {maxInProgress: 1, paused: true}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "1"}}]}
  - name: a paused set starts nothing
    eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, reason: RolloutPaused}, match: {status: {rollout: {waiting: 3}}}, within: 5s}
  - patch: {object: BIOSSettingsSet/tune, merge: {spec: {rollout: {paused: false}}}}
  - eventually: {object: BIOSSettings/tune-unmanaged-a, condition: &waits {type: Ready, reason: WaitingForGate, current: true}}
  - name: the first host waits alone
    holds: {objects: BIOSSettings, count: 1, for: 300ms}
  - holds: {object: BIOSSettingsSet/tune, match: {status: {rollout: {inProgress: [tune-unmanaged-a], waiting: 2}}}}
  - annotate: {object: UnmanagedServer/a, set: &open {metal.ironcore.dev/maintenance-ready: "true"}}
  - name: the second follows
    eventually: {object: BIOSSettings/tune-unmanaged-b, condition: *waits, within: 5s}
  - annotate: {object: UnmanagedServer/b, set: *open}
  - name: a host that is up to date needs no gate
    eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, status: True}, match: {status: {completedBIOSSettings: 3}}}

  - annotate: {object: UnmanagedServer/a, set: {metal.ironcore.dev/operation: ignore}}
  - eventually: {settled: 100ms}
  - patch:
      object: BIOSSettingsSet/tune
      merge: {spec: {biosSettingsTemplate: {settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "2"}}]}}}
  - name: an ignored host is passed over
    eventually: {object: BIOSSettings/tune-unmanaged-b, condition: *waits, within: 5s}
  - name: the others keep the old template
    holds: {objects: BIOSSettings, match: {metadata: {generation: 1}}, count: 2, for: 300ms}
  - annotate: {object: UnmanagedServer/a, set: {metal.ironcore.dev/operation: null}}
  - patch:
      object: BIOSSettingsSet/tune
      merge: {spec: {biosSettingsTemplate: {settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "3"}}]}}}
  - name: the child that waits takes a correction, and keeps its place
    eventually: {object: BIOSSettings/tune-unmanaged-b, condition: *waits, match: {metadata: {generation: 3}}, within: 5s}
  - eventually: {settled: 200ms}
  - holds: {objects: BIOSSettings, match: {metadata: {generation: 1}}, count: 2}

  - name: a host that leaves the selector gives its place up
    patch: {object: BIOSSettingsSet/tune, merge: {spec: {unmanagedServerSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}}}}
  - label: {object: UnmanagedServer/b, set: {skip: "true"}}
  - eventually: {object: BIOSSettings/tune-unmanaged-a, condition: *waits, within: 5s}
  - patch: {object: BIOSSettingsSet/tune, merge: {spec: {rollout: null}}}
  - name: without a rollout the rest start
    eventually: {object: BIOSSettings/tune-unmanaged-c, condition: *waits, within: 5s}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {rollout: null}}}
