apiVersion: bmclab/v1
kind: Scenario
name: gate-outlasts-a-slow-api-server
description: An opening is taken before the write, ends only after the status is stored, and writes no settings that a stale cache shows.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.1"
        settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: first}}]
  - eventually: &waiting {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - name: a gate that is closed before the operator has taken it admits nothing
    fault: {name: taking, api: &take {from: prod, verb: patch, object: UnmanagedServer/node}, hold: true}
  - annotate: &open {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {api: *take}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: null}}
  - clear: taking
  - never: {request: {op: WriteBIOS}, for: 500ms}

  # The first update records the values, before they are sent. The second says what happened.
  - name: reopen
    fault: {name: status, api: &status {from: prod, verb: update, object: BIOSSettings/tune}, hold: true, skip: 1}
  - annotate: *open
  - eventually: {sequence: [{api: *status}, {request: {op: WriteBIOS}}, {api: *status}], since: reopen}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: "true"}}}}
  - clear: status
  - eventually: &closed {object: UnmanagedServer/node, match: {metadata: {annotations: null}}}
  - holds: {request: {op: WriteBIOS}, count: 1}

  - patch: {object: BIOSSettings/tune, merge: {spec: {settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: stale}}]}}}
  - eventually: *waiting
  # A new process trusts its cache, having written no status that it could lack.
  - instance: {name: prod, do: stop}
  - name: fresh cache
    instance: {name: prod, do: start}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1/Bios}, since: fresh cache}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BIOSSettings}, hold: true}
  - patch: {object: BIOSSettings/tune, merge: {spec: {settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: last}}]}}}
  - annotate: *open
  - never: {bmc: node, match: {bios: {AdminPhone: stale}}, for: 3s}
  - clear: stale
  - eventually: *closed
  - holds: {bmc: node, match: {bios: {AdminPhone: last}}}
