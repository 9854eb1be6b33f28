apiVersion: bmclab/v1
kind: Scenario
name: gate-outlasts-a-failing-api-server
description: An opening that cannot be taken admits no write, and one that cannot be closed admits no second.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - apply: &settings
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune, finalizers: [example.com/keep]}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.1"
        settingsFlow:
          - {name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}
          - {name: network, priority: 2, settings: {PxeRetryCount: "7"}}
  - eventually: &waiting {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - name: settled
    eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - fault: {name: read, api: &read {from: prod, verb: get, kind: BIOSSettings}, status: 500}
  - fault: {name: taking, api: &patch {from: prod, verb: patch, kind: UnmanagedServer}, status: 500}
  - annotate: &open {object: UnmanagedServer/node, set: &gate {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {api: {<<: *read, status: 500}, count: {min: 2}, within: 10s}
  - never: {api: *patch}
  - clear: read
  - label: {object: BIOSSettings/tune, set: {look: first}}
  - eventually: {api: *patch}
  - label: {object: BIOSSettings/tune, set: {look: twice}}
  - name: each label may cut one pass short
    eventually: {api: *patch, count: {min: 4}}
  - never: {request: {op: WriteBIOS}}
  - fault: {name: slow, request: {op: WriteBIOS}, holdReply: true}
  - clear: taking
  - label: {object: UnmanagedServer/node, set: {look: second}}
  - eventually: {request: {op: WriteBIOS}}
  - fault: {name: closing, api: *patch, status: 500}
  - clear: slow
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}}
  - host: {bmc: node, do: reboot}
  - label: {object: BIOSSettings/tune, set: {look: again}}
  - eventually: {<<: *waiting, within: 10s}
  - holds: {request: {op: WriteBIOS}, count: 1}
  - clear: closing
  - label: {object: BIOSSettings/tune, set: {look: once-more}}
  - eventually: {object: UnmanagedServer/node, match: {metadata: {annotations: null}}}
  - name: settings in conflict leave the gate to its holder
    annotate: {object: BIOSSettings/tune, set: {metal.ironcore.dev/operation: ignore}}
  - apply: {<<: *settings, metadata: {name: tune-too}}
  - eventually: {object: BIOSSettings/tune-too, condition: {type: Ready, reason: Conflict}}
  - name: reopen
    annotate: *open
  - eventually: {api: *read, since: reopen}
  - holds: &untouched {object: UnmanagedServer/node, match: {metadata: {annotations: *gate}}, for: 500ms}
  - name: and deleted settings take none
    delete: {object: [BIOSSettings/tune-too, BIOSSettings/tune]}
  - holds: *untouched
  - holds: {request: {op: WriteBIOS}, count: 1}
  - name: an opening costs no list of the kind
    never: {api: {verb: list, kind: BIOSSettings}, since: settled}
