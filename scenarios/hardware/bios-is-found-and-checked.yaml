apiVersion: bmclab/v1
kind: Scenario
name: bios-is-found-and-checked
description: BIOS values are staged without a link to the settings object or a readable registry, and a task that fails is no success.
tags: [hardware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &host {name: unlinked, owner: prod, enroll: unmanaged, power: On, biosVersion: "1", profile: supermicro}
  - {<<: *host, name: forbidden, profile: generic}
  - {<<: *host, name: neighbour, profile: generic}
  - {<<: *host, name: gzip, profile: hpe}
  - {<<: *host, name: task, profile: dell}
faults:
  # https://github.com/ansible-collections/community.general/pull/6434 : Gigabyte stages values at Bios/SD, with no link to it
  - name: unlinked
    request: {bmc: unlinked, method: GET, path: /redfish/v1/Systems/1/Bios}
    merge: {"@Redfish.Settings": {SettingsObject: null}}
  # https://github.com/ibm-openbmc/bmcweb/pull/367 : the registry needs more rights than the BIOS does
  - {name: forbidden, request: {bmc: forbidden, method: GET, path: "/redfish/v1/Registries/Bios*/Registry"}, status: 403}
  - name: neighbour
    request: {bmc: neighbour, method: GET, path: /redfish/v1/Registries}
    merge: {Members: [{"@odata.id": /redfish/v1/Registries/Gone}]}
  - name: gzip-only
    request: {bmc: gzip, method: GET, path: "/redfish/v1/Registries/Bios*"}
    when: {headers: {Accept-Encoding: identity}}
    status: 406
  - name: task
    request: {bmc: task, method: GET, path: "/redfish/v1/TaskService/*"}
    status: 200
    then: {discardBios: true}
    body: '{"TaskState": "Exception", "Messages": [{"Message": "The job queue is full."}]}'

steps:
  - annotate: {objects: UnmanagedServer, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {}
        biosSettingsTemplate: {version: "1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - eventually: {objects: UnmanagedServer, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: null}}}, count: 5}
  - holds: {bmc: [unlinked, forbidden, neighbour, gzip], match: {pendingBios: {ProcTurboMode: Disabled}}}
  - holds: {request: {bmc: unlinked, op: WriteBIOS}, count: 1}
  - holds: {object: BIOSSettings/tune-unmanaged-forbidden, condition: {type: RegistryRead, status: False, message: answered 403}}
  - holds: {objects: BIOSSettings, condition: {type: RegistryRead}, count: 1}
  - holds: {object: BIOSSettings/tune-unmanaged-task, condition: {type: Ready, reason: SettingsRefused, message: queue is full}}
