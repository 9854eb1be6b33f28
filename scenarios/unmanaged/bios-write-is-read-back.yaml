apiVersion: bmclab/v1
kind: Scenario
name: bios-write-is-read-back
description: What counts is what the BIOS then holds, be it a value that it dropped, one to take back, or one that a boot just applied.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - fault: {name: deaf, request: {op: WriteBIOS}, status: 204}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.1"
        settingsFlow: &disable [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - annotate: &open {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: &closed {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: null}}}}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/gate-opening: null}}}}
  - holds:
      object: BIOSSettings/tune
      match: {status: {state: Failed, failedAttempts: 1, flowState: [{name: cpu, flowState: Failed}]}}
      condition: {type: Ready, reason: SettingsRefused, message: "kept none of: ProcTurboMode"}
      for: 1500ms
  - clear: deaf

  - name: a new spec forgets the failure
    patch: {object: BIOSSettings/tune, merge: {spec: {settingsFlow: [{name: turbo, priority: 1, settings: {ProcTurboMode: Disabled}}]}}}
  - eventually: &judged {object: BIOSSettings/tune, expr: object.status.observedGeneration == object.metadata.generation}
  - holds:
      object: BIOSSettings/tune
      match: {status: {state: Pending, failedAttempts: null}}
      condition: {type: Ready, reason: WaitingForGate}
      expr: size(object.status.flowState) == 1

  - name: the opening has a name while it is in use, and the status records it as spent
    fault: {name: slow, request: {op: WriteBIOS}, hold: true}
  - annotate: *open
  - eventually: {request: {op: WriteBIOS}, count: 2}
  - holds: {object: UnmanagedServer/node, expr: "'metal.ironcore.dev/gate-opening' in object.metadata.annotations"}
  - clear: slow
  - eventually: *closed
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}, expr: object.status.spentOpening != ''}

  - name: a staged value is taken back
    patch: {object: BIOSSettings/tune, merge: {spec: {settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Enabled}}]}}}
  - eventually: *judged
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - annotate: *open
  - eventually: *closed
  - holds: {bmc: node, match: {pendingBios: {ProcTurboMode: null}}}
  - holds: {object: BIOSSettings/tune, match: {status: {state: Applied}}}

  - patch: {object: BIOSSettings/tune, merge: {spec: {settingsFlow: *disable}}}
  - annotate: *open
  - eventually: *closed
  - name: staged values are polled
    eventually:
      request: &current {op: Read, path: /redfish/v1/Systems/1/Bios}
      count: {min: 4}
      since: staged values are polled
      within: 10s
  - name: a boot between the reads of pending and current values
    fault: {name: between, request: *current, holdReply: true}
  - eventually: {request: {<<: *current, applied: true}, since: a boot between the reads of pending and current values}
  - name: boot
    host: {bmc: node, do: reboot}
  - clear: between
  - eventually: {object: BIOSSettings/tune, expr: "object.status.state != 'InProgress'", since: boot, within: 10s}
  - never: {object: BIOSSettings/tune, match: {status: {state: Pending}}, since: boot}
  - holds: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
