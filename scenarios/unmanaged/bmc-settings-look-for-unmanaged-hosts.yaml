apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-look-for-unmanaged-hosts
description: BMC settings neither control nor restart past an unmanaged host that the cache lacks, or while they cannot look for one.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: control, owner: prod, firmwareVersion: "7"}
  - {name: restart, owner: prod, firmwareVersion: "7"}
faults:
  # These systems get no Server, so no maintenance stands between the settings and the BMC.
  - {name: baseboard, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {Boot: null}}
  - {name: needed, request: {bmc: restart, op: WriteManager}, merge: {"@Message.ExtendedInfo": [{MessageId: Base.1.16.ResetRequired}]}}

steps:
  - eventually: {objects: BMC, condition: {type: Ready, status: True}, count: 2}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: UnmanagedServer}, hold: true}
  - name: blind
    fault: {name: blind, api: &list {from: prod, verb: list, kind: UnmanagedServer}, status: 500}
  - apply: &settings
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: control}
      spec: {BMCRef: {name: control}, version: "7", settings: {POST /redfish/v1/Managers/BMC/Actions/Oem/Acme.Do: "{}"}}
  - eventually: {api: *list, count: {min: 3}, since: blind, within: 10s}
  - never: &controlled {request: {bmc: control, op: Write}}
  - name: restart
    apply:
      <<: *settings
      metadata: {name: restart}
      spec: {BMCRef: {name: restart}, version: "7", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}}
  - eventually: {object: BMCSettings/restart, condition: {type: Ready, message: need a restart}}
  - name: a few more passes
    eventually: {request: {bmc: restart, op: Read, path: /redfish/v1/Managers/BMC}, count: {min: 12}, since: restart, within: 10s}
  - never: &asked {object: BMC/restart, match: {metadata: {annotations: {metal.ironcore.dev/operation: graceful-restart-bmc}}}}
  - name: a failure to look is no verdict
    never: {objects: BMCSettings, condition: {type: Ready, message: has an unmanaged host}, any: true}
  - apply:
      - &host {apiVersion: metal.ironcore.dev/v1alpha1, kind: UnmanagedServer, metadata: {name: control}, spec: {bmcRef: {name: control}}}
      - {<<: *host, metadata: {name: restart}, spec: {bmcRef: {name: restart}}}
  - clear: blind
  - label: {object: [BMCSettings/control, BMCSettings/restart], set: {look: again}}
  - eventually: {objects: BMCSettings, condition: {type: Ready, message: has an unmanaged host}, count: 2, within: 10s}
  - never: *controlled
  - never: *asked
