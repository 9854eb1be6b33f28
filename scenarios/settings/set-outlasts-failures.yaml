apiVersion: bmclab/v1
kind: Scenario
name: set-outlasts-failures
description: A child that a set cannot create or reach holds no other up and loses no retry, and a host that is being deleted gets none.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &host {name: a-taken, owner: prod, enroll: unmanaged, biosVersion: "2.1"}
  - {<<: *host, name: leaving}
  - {<<: *host, name: left}
  - {<<: *host, name: node-system-0}
  - {<<: *host, name: node, enroll: bmc}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 4}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - patch: {object: UnmanagedServer/left, merge: &keep {metadata: {finalizers: [example.com/keep]}}}
  - patch: {object: UnmanagedServer/leaving, merge: *keep}
  - delete: {object: UnmanagedServer/left}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune-unmanaged-a-taken}
      spec: {unmanagedServerRef: {name: another}, version: "1"}
  - fault: {name: refuse, request: {op: WriteBIOS}, status: 400}
  - fault: {name: confirm, api: &confirm {from: prod, verb: get, kind: [Server, UnmanagedServer]}, status: 500}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        serverSelector: {}
        unmanagedServerSelector: {}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "112"}}]}
  - eventually: {api: {<<: *confirm, status: 500}, count: {min: 6}, within: 10s}
  - never: {api: {verb: create, kind: BIOSSettings}}
  - clear: confirm
  - name: hosts of two kinds may share a name
    eventually: {objects: BIOSSettings, expr: "object.metadata.name.endsWith('node-system-0')", count: 2, within: 10s}
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, reason: Conflict, message: tune-unmanaged-a-taken}, within: 10s}
  - holds: {object: BIOSSettings/tune-unmanaged-a-taken, match: {metadata: {generation: 1, ownerReferences: null}}}
  - eventually: {object: BIOSSettings/tune-unmanaged-leaving, condition: {type: Ready, reason: WaitingForGate}}
  - never: {objects: BIOSSettings, match: {spec: {unmanagedServerRef: {name: left}}}, any: true}
  - delete: {object: [UnmanagedServer/leaving, BIOSSettings/tune-unmanaged-a-taken]}
  - eventually: {object: BIOSSettings/tune-unmanaged-leaving, exists: false, within: 10s}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {failedBIOSSettings: 1, pendingBIOSSettings: 2}}}
  - clear: refuse
  - fault: {name: child, api: &child {from: prod, verb: patch, object: BIOSSettings/tune-node-system-0}, status: 500}
  - annotate: {object: BIOSSettingsSet/tune, set: &retry {metal.ironcore.dev/operation: retry-child-and-self}}
  - eventually: {api: {<<: *child, status: 500}, count: {min: 2}, within: 10s}
  - holds: {object: BIOSSettingsSet/tune, match: {metadata: {annotations: *retry}}}
  - clear: child
  - eventually: {object: BIOSSettings/tune-node-system-0, match: {status: {state: Applied}}}
  - eventually: {object: BIOSSettingsSet/tune, match: {metadata: {annotations: null}}}
