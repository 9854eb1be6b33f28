apiVersion: bmclab/v1
kind: Scenario
name: bios-registry-is-found
description: A BIOS registry is found under another name, read once for each version, and done without where there is none.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet:
  - {name: bare, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {name: renamed, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
faults:
  - {name: bare, request: {bmc: bare, path: /redfish/v1/Registries}, merge: {Members: [], Members@odata.count: 0}}
  - {name: renamed, request: {bmc: renamed, path: /redfish/v1/Systems/1/Bios}, merge: {AttributeRegistry: Acme.v2}}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - apply:
      - &settings
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: bare}
        spec:
          unmanagedServerRef: {name: bare}
          version: "2.1"
          settingsFlow: [{name: a, priority: 1, settings: {PxeRetryCount: "7", SriovEnabled: "true", ProcTurboMode: Disabled}}]
      - <<: *settings
        metadata: {name: renamed}
        spec:
          unmanagedServerRef: {name: renamed}
          version: "2.1"
          settingsFlow: [{name: a, priority: 1, settings: {PxeRetryCount: "11"}}]
  - annotate: {object: UnmanagedServer/bare, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: UnmanagedServer/bare, match: {metadata: {annotations: null}}}
  - name: the current values give the types
    holds: {bmc: bare, match: {pendingBios: {PxeRetryCount: 7, SriovEnabled: true, ProcTurboMode: Disabled}}}

  - eventually: {object: BIOSSettings/renamed, condition: {type: Ready}}
  - holds: {object: BIOSSettings/renamed, condition: {type: Ready, message: must be at most 10}}
  - eventually: {request: {bmc: renamed, path: /redfish/v1/Systems/1/Bios/Settings}, count: {min: 2}}
  - holds: {request: &registry {bmc: renamed, path: /redfish/v1/Registries/*/Registry}, count: 1}
  - fault: {name: updated, request: {bmc: renamed, path: /redfish/v1/Systems/1}, merge: {BiosVersion: "2.2"}}
  - eventually: {object: BIOSSettings/renamed, condition: {type: Ready, reason: VersionUpdatePending}}
  - holds: {request: *registry, count: 2}
