apiVersion: bmclab/v1
kind: Scenario
name: set-is-ready-only-with-its-children
description: A set is Ready only while every child has its present template, is Ready for it, and is there to stay.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - eventually: &gated {object: BIOSSettings/tune-unmanaged-node, condition: {type: Ready, reason: WaitingForGate, current: true}}
  - include: ../steps/pass-the-gate.yaml
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {inProgressBIOSSettings: 1}}}
  - patch:
      object: BIOSSettingsSet/tune
      merge: {spec: {biosSettingsTemplate: {settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "112"}}]}}}
  - eventually: &waiting {object: BIOSSettingsSet/tune, condition: {type: Ready, reason: WaitingForChildren, current: true}}
  - host: {bmc: node, do: reboot}
  - eventually: *gated
  - name: a child that finishes the old template does not count
    never: {object: BIOSSettingsSet/tune, condition: {type: Ready, status: True}}
  - include: ../steps/pass-the-gate.yaml
  - eventually: &ready {object: BIOSSettingsSet/tune, condition: {type: Ready, reason: Applied, current: true}}

  - hardware: {bmc: node, do: unplug}
  - eventually: {object: BIOSSettings/tune-unmanaged-node, match: {status: {state: Applied}}, condition: {type: Ready, status: False}}
  - name: a child that is Applied but not Ready does not count
    eventually: {<<: *waiting, within: 10s}
  - hardware: {bmc: node, do: plug}
  - eventually: *ready

  - patch: {object: BIOSSettings/tune-unmanaged-node, merge: {metadata: {finalizers: [example.com/keep]}}}
  - delete: {object: BIOSSettings/tune-unmanaged-node}
  - eventually: *waiting
  - patch: {object: BIOSSettings/tune-unmanaged-node, merge: {metadata: {finalizers: null}}}
  - eventually: *ready

  - fault: {name: refuse, api: {from: prod, verb: patch, kind: BIOSSettings}, status: 500}
  - patch:
      object: BIOSSettingsSet/tune
      merge: {spec: {biosSettingsTemplate: {settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "911"}}]}}}
  - name: a set says so when it cannot give a child the template
    eventually: {<<: *waiting, within: 10s}
  - clear: refuse
  - eventually: *gated
  - never:
      object: BIOSSettingsSet/tune
      match: {metadata: {generation: 3}}
      condition: {type: Ready, status: True, current: true}
