apiVersion: bmclab/v1
kind: Scenario
name: set-passes-operations-on
description: A set passes ignore and retry on to its children, and never replaces an operation that a user gave one.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: node, owner: prod, biosVersion: "2.1"}
  - {name: old, owner: prod, enroll: unmanaged, biosVersion: "2.1", labels: {tuned: "true"}}
  - {name: new, owner: prod, enroll: unmanaged, biosVersion: "2.1"}

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault: {name: refuse, request: {op: WriteBIOS}, status: 400}
  - annotate: {object: UnmanagedServer/old, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        serverSelector: {}
        unmanagedServerSelector: {matchLabels: {tuned: "true"}}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "112"}}]}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {failedBIOSSettings: 2}}, condition: {type: Ready, status: False}}
  - clear: refuse
  - annotate: {object: BIOSSettingsSet/tune, set: {metal.ironcore.dev/operation: retry-child}}
  - eventually: {object: BIOSSettingsSet/tune, match: {metadata: {annotations: null}}}
  - name: an unmanaged host's settings are tried again by its gate, so they get no retry
    holds: {object: BIOSSettings/tune-unmanaged-old, match: {metadata: {annotations: null}}}
  - eventually: {object: BIOSSettings/tune-node-system-0, match: {metadata: {annotations: null}, status: {state: Applied}}}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {completedBIOSSettings: 1, failedBIOSSettings: 1}}}
  - name: again
    annotate: {object: BIOSSettingsSet/tune, set: {metal.ironcore.dev/operation: retry-child-and-self}}
  - eventually: {object: BIOSSettingsSet/tune, match: {metadata: {annotations: null}}}
  - never: {objects: BIOSSettings, match: {metadata: {annotations: {metal.ironcore.dev/operation: retry-propagated}}}, any: true, since: again}

  - annotate: {object: BIOSSettings/tune-node-system-0, set: &users {metal.ironcore.dev/operation: ignore}}
  - name: freeze
    patch:
      object: BIOSSettingsSet/tune
      merge:
        metadata: {annotations: {metal.ironcore.dev/operation: ignore-child-and-self}}
        spec: {biosSettingsTemplate: {version: "2.2"}}
  - eventually:
      object: BIOSSettings/tune-unmanaged-old
      match: &ignored {metadata: {annotations: {metal.ironcore.dev/operation: ignore-propagated}}}
  - label: {object: UnmanagedServer/new, set: {tuned: "true"}}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {fullyLabeledServers: 3}}}
  - label: {object: UnmanagedServer/old, set: {tuned: null}}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {fullyLabeledServers: 2}}}
  - never: {api: {verb: [create, delete], kind: BIOSSettings}, since: freeze}
  - holds: {objects: BIOSSettings, match: {spec: {version: "2.1"}}, count: 2}

  - name: thaw
    annotate: {object: BIOSSettingsSet/tune, set: {metal.ironcore.dev/operation: ignore-child}}
  - eventually: {object: BIOSSettings/tune-unmanaged-old, exists: false}
  - eventually: {object: BIOSSettings/tune-unmanaged-new, exists: true}
  - name: a new child is ignored from its start
    never: {object: BIOSSettings/tune-unmanaged-new, match: {metadata: {annotations: null}}}
  - eventually: {object: BIOSSettings/tune-node-system-0, match: {spec: {version: "2.2"}}}
  - holds: {object: BIOSSettings/tune-node-system-0, match: {metadata: {annotations: *users}}, since: freeze}
  - name: a child that has not seen its new template is pending
    eventually: {object: BIOSSettingsSet/tune, match: {status: {pendingBIOSSettings: 2, completedBIOSSettings: 0}}, within: 10s}
  - name: a cache that has a later child has the new template too
    label: {object: UnmanagedServer/old, set: {tuned: "true"}}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {fullyLabeledServers: 3, availableBIOSSettings: 3}}}
  - holds: {object: BIOSSettingsSet/tune, match: {status: {completedBIOSSettings: 0}}}
