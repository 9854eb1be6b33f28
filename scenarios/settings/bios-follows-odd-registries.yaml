apiVersion: bmclab/v1
kind: Scenario
name: bios-follows-odd-registries
description: A BIOS is read and written as its registry and its resource say, in the less common ways too.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &host {name: strict, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {<<: *host, name: instant}
  - {<<: *host, name: allowable}
  - {<<: *host, name: plain}
  - {<<: *host, name: textual}
  - {<<: *host, name: nowhere}
faults:
  - name: strict
    request: &registry {bmc: strict, op: Read, path: /redfish/v1/Registries/*/Registry}
    merge:
      RegistryEntries:
        Attributes: [{AttributeName: AdminPhone, Type: String, MinLength: 4}, {AttributeName: PxeRetryCount, Type: Integer, Immutable: true}]
  - name: instant
    request: {<<: *registry, bmc: instant}
    merge:
      RegistryEntries:
        Attributes: [{AttributeName: AdminPhone, Type: Enumeration, ResetRequired: false}, {AttributeName: PxeRetryCount, Type: Integer, ResetRequired: false}]
  - name: silent
    request: {<<: *registry, bmc: allowable}
    merge:
      RegistryEntries:
        Attributes: [{AttributeName: AdminPhone, Type: String, ResetRequired: false}, {AttributeName: PxeRetryCount, Type: Integer}]
  - name: allowable
    request: &bios {bmc: allowable, op: Read, path: /redfish/v1/Systems/1/Bios}
    merge: {"@Redfish.Settings": {SupportedApplyTimes: null, SupportedApplyTimes@Redfish.AllowableValues: [OnReset]}}
  - {name: plain, request: {<<: *bios, bmc: plain}, merge: {"@Redfish.Settings": {SupportedApplyTimes: [Immediate], SupportedApplyTimes@Redfish.AllowableValues: null}}}
  - {name: textual, request: {<<: *bios, bmc: textual}, merge: {Attributes: {AdminPhone: 112, PxeRetryCount: "7"}}}
  - {name: nowhere, request: {bmc: nowhere, op: Read, path: /redfish/v1/Registries/*}, merge: {Location: []}}

steps:
  - annotate:
      object: [UnmanagedServer/strict, UnmanagedServer/instant, UnmanagedServer/allowable, UnmanagedServer/plain, UnmanagedServer/textual, UnmanagedServer/nowhere]
      set: {metal.ironcore.dev/maintenance-ready: "true"}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: both, priority: 1, settings: {AdminPhone: "112", PxeRetryCount: "7"}}]}
  - eventually: {objects: UnmanagedServer, match: {metadata: {annotations: null}}, count: 6}
  - holds:
      object: BIOSSettings/tune-unmanaged-strict
      condition: {type: Ready, message: "AdminPhone: the length must be at least 4; PxeRetryCount: is read-only"}
  - name: an apply time goes only to a BIOS that offers it, with a value that may need a reboot
    holds: {request: {bmc: [instant, plain], op: WriteBIOS, body: {"@Redfish.SettingsApplyTime": null}}, count: 2}
  - holds: {request: {bmc: allowable, op: WriteBIOS, body: {"@Redfish.SettingsApplyTime": {ApplyTime: OnReset}}}, count: 1}
  - name: a number is the same as its text
    holds: {object: BIOSSettings/tune-unmanaged-textual, match: {status: {state: Applied}}}
  - never: {request: {bmc: [strict, textual], op: WriteBIOS}}
  - holds: {bmc: nowhere, match: {pendingBios: {PxeRetryCount: 7}}}
