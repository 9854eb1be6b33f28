apiVersion: bmclab/v1
kind: Scenario
name: set-fans-out-over-both-kinds
description: One set changes the Servers of five vendors and an unmanaged host, and nothing of another instance's.
tags: [settings, vendors]
requires: [reference-behaviour]

instances: [{name: prod, watchFilter: a}, {name: other}]
fleet:
  - &host {name: generic, owner: prod, biosVersion: "2.1", labels: {tuned: "true"}}
  - {<<: *host, name: dell, profile: dell}
  - {<<: *host, name: hpe, profile: hpe}
  - {<<: *host, name: lenovo, profile: lenovo}
  - {<<: *host, name: supermicro, profile: supermicro}
  - {<<: *host, name: ironic, enroll: unmanaged, power: On}
  - {<<: *host, name: foreign, owner: other}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 6}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune, labels: {metal.ironcore.dev/watch-filter: a}}
      spec:
        serverSelector: {matchLabels: {tuned: "true"}}
        unmanagedServerSelector: {matchLabels: {tuned: "true"}}
        biosSettingsTemplate:
          version: "2.1"
          settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually:
      object: BIOSSettingsSet/tune
      match: {status: {fullyLabeledServers: 6, completedBIOSSettings: 5, pendingBIOSSettings: 1}}
  - holds: {object: BIOSSettings/tune-dell-system-0, match: {status: {state: Applied}}}
  - annotate: {object: UnmanagedServer/ironic, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSSettings/tune-unmanaged-ironic, condition: {type: Ready, reason: RebootRequired}}
  - host: {bmc: ironic, do: reboot}
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, status: True}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 6}
  - holds: {request: {op: WriteBIOS}, count: 6}
  - never: {request: {bmc: foreign, op: WriteBIOS}}

  - annotate: {object: BIOSSettingsSet/tune, set: {metal.ironcore.dev/operation: ignore-child}}
  - eventually: {objects: BIOSSettings, match: {metadata: {annotations: {metal.ironcore.dev/operation: ignore-propagated}}}, all: true}
  - annotate: {object: BIOSSettingsSet/tune, set: {metal.ironcore.dev/operation: null}}
  - eventually: {objects: BIOSSettings, match: {metadata: {annotations: null}}, all: true}
  - label: {object: UnmanagedServer/ironic, set: {tuned: null}}
  - eventually: {objects: BIOSSettings, count: 5}
  - delete: {object: BIOSSettingsSet/tune}
  - eventually: {objects: BIOSSettings, count: 0}
