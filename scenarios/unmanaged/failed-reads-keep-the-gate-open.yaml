apiVersion: bmclab/v1
kind: Scenario
name: failed-reads-keep-the-gate-open
description: Whichever read of the BIOS fails, the opening is kept, nothing is concluded from it, and the values are written once.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &host {name: system, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {<<: *host, name: layout}
  - {<<: *host, name: registries}
  - {<<: *host, name: registry}
  - {<<: *host, name: pending}
  - {<<: *host, name: current}
  - {<<: *host, name: read-back}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 7}
  - fault: {name: system, request: {bmc: system, op: Read, path: /redfish/v1/Systems/1}, status: 500}
  - fault: {name: layout, request: {bmc: layout, op: Read, path: /redfish/v1/Systems/1/Bios}, status: 500}
  - fault: {name: registries, request: {bmc: registries, op: Read, path: /redfish/v1/Registries}, status: 500}
  - fault: {name: registry, request: {bmc: registry, op: Read, path: /redfish/v1/Registries/*/Registry}, status: 500}
  - fault: {name: pending, request: {bmc: pending, op: Read, path: /redfish/v1/Systems/1/Bios/Settings}, status: 500, times: 1}
  - fault: {name: current, request: {bmc: current, op: Read, path: /redfish/v1/Systems/1/Bios}, status: 500, skip: 1}
  - fault: {name: slow, request: {bmc: [pending, read-back], op: WriteBIOS}, holdReply: true}
  - annotate:
      object:
        - UnmanagedServer/system
        - UnmanagedServer/layout
        - UnmanagedServer/registries
        - UnmanagedServer/registry
        - UnmanagedServer/pending
        - UnmanagedServer/current
        - UnmanagedServer/read-back
      set: &open {metal.ironcore.dev/maintenance-ready: "true"}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - eventually: {request: {bmc: [pending, read-back], op: WriteBIOS}, count: 2}
  - holds: {object: BIOSSettings/tune-unmanaged-pending, condition: &failing {type: Ready, reason: InternalServerError}}
  - fault: {name: read-back, request: {bmc: [pending, read-back], op: Read, path: /redfish/v1/Systems/1/Bios/Settings}, status: 500}
  - clear: slow
  - eventually: {objects: BIOSSettings, condition: {type: Ready}, count: 7}
  - holds: {objects: BIOSSettings, condition: *failing, count: 7}
  - eventually: {object: UnmanagedServer/system, condition: *failing, within: 10s}
  - holds: {objects: UnmanagedServer, match: {metadata: {annotations: *open}}, count: 7}
  - clear: system
  - clear: layout
  - clear: registries
  - clear: registry
  - clear: current
  - clear: read-back
  - eventually: {objects: UnmanagedServer, match: {metadata: {annotations: null}}, condition: {type: Ready, status: True}, count: 7}
  - holds: {objects: BIOSSettings, condition: {type: Ready, reason: RebootRequired}, count: 7}
  - holds: {request: {op: WriteBIOS}, count: 7}
