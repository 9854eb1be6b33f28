apiVersion: bmclab/v1
kind: Scenario
name: stale-child-makes-no-set-ready
description: A set whose template is changed and changed back does not take the child in its cache for the one that it has patched.
tags: [api-server, settings]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec: {unmanagedServerSelector: {}, biosSettingsTemplate: {version: "2.1"}}
  - eventually: &ready {object: BIOSSettingsSet/tune, condition: {type: Ready, reason: Applied, current: true}, match: {status: {completedBIOSSettings: 1}}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BIOSSettings}, hold: true}
  - patch:
      object: BIOSSettingsSet/tune
      merge: {spec: {biosSettingsTemplate: {settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}}}
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, reason: WaitingForChildren, current: true}}
  - name: back
    patch: {object: BIOSSettingsSet/tune, merge: {spec: {biosSettingsTemplate: {settingsFlow: null}}}}
  - name: the child still has the other template
    never: {object: BIOSSettingsSet/tune, condition: {type: Ready, status: True}, since: back, for: 2s}
  - clear: stale
  - eventually: *ready
  - holds: {object: BIOSSettings/tune-unmanaged-node, match: {metadata: {generation: 3}, status: {observedGeneration: 3}}}
