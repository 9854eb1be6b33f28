apiVersion: bmclab/v1
kind: Scenario
name: gate-closes-without-a-write
description: Settings that are invalid, meant for another version or already in force answer an opening with no write.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - name: no settings name the host
    holds: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: "true"}}}, for: 1s}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.1"
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Sometimes}}]
  - eventually: &closed
      object: UnmanagedServer/node
      match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: null}}}
  - holds: {object: BIOSSettings/tune, match: {status: {state: Failed}}, condition: {type: Ready, reason: SettingsValidationFailed}}

  - patch:
      object: BIOSSettings/tune
      merge: {spec: {version: "9.9", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: *closed
  - holds: {object: BIOSSettings/tune, match: {status: {state: Pending}}, condition: {type: Ready, reason: VersionUpdatePending}}

  - patch:
      object: BIOSSettings/tune
      merge: {spec: {settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Enabled}}]}}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: *closed
  - holds: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - never: {request: {op: Write}}
