apiVersion: bmclab/v1
kind: Scenario
name: passing-answers-are-no-refusal
description: A write that a BMC is too busy for is sent again, and each way of refusing sessions leads to Basic authentication.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, count: 5, owner: prod, enroll: unmanaged, biosVersion: "1", labels: {tuned: "true"}}]
faults:
  - {name: bad, request: {bmc: node-0, op: Login}, status: 400}
  - {name: forbidden, request: {bmc: node-1, op: Login}, status: 403}
  - {name: missing, request: {bmc: node-2, op: Login}, status: 404}
  - {name: unimplemented, request: {bmc: node-3, op: Login}, status: 501}
  - {name: timeout, request: {bmc: node-0, op: WriteBIOS}, status: 408, times: 2}
  - {name: conflict, request: {bmc: node-1, op: WriteBIOS}, status: 409, times: 2}
  - {name: changed, request: {bmc: node-2, op: WriteBIOS}, status: 412, times: 2}
  - {name: locked, request: {bmc: node-3, op: WriteBIOS}, status: 423, times: 2}
  - {name: throttled, request: {bmc: node-4, op: WriteBIOS}, status: 429, times: 2}

steps:
  - eventually: {objects: BMC, condition: {type: Ready}, count: 5}
  - holds: {objects: BMC, condition: {type: Ready, status: True}, count: 5}
  - annotate:
      object: [UnmanagedServer/node-0, UnmanagedServer/node-1, UnmanagedServer/node-2, UnmanagedServer/node-3, UnmanagedServer/node-4]
      set: {metal.ironcore.dev/maintenance-ready: "true"}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {matchLabels: {tuned: "true"}}
        biosSettingsTemplate: {version: "1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - eventually: {objects: UnmanagedServer, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: null}}}, count: 5}
  - holds: {objects: BIOSSettings, condition: {type: Ready, reason: RebootRequired}, count: 5}
