apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-outlast-a-failing-api-server
description: BMC settings skip no step, neither on their way in nor on their way out, because the API server failed it.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &bmc {name: a, owner: prod, firmwareVersion: "7", enroll: unmanaged}
  - {<<: *bmc, name: b}
  - {<<: *bmc, name: c, enroll: bmc}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - eventually: {object: Server/c-system-0, condition: {type: Ready, reason: Available}}
  - name: no write without the finalizer, the lock and the maintenance
    fault: {name: finalizer, api: &finalizer {from: prod, verb: patch, object: BMCSettings/a}, status: 500}
  - fault: {name: lock, api: &lock {from: prod, verb: patch, object: BMC/b}, status: 500}
  - fault: {name: create, api: &create {from: prod, verb: create, kind: ServerMaintenance}, status: 500}
  - apply:
      - &settings
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: a}
        spec: &spec {BMCRef: {name: a}, version: "7", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}}
      - {<<: *settings, metadata: {name: b}, spec: {<<: *spec, BMCRef: {name: b}}}
      - {<<: *settings, metadata: {name: c}, spec: {<<: *spec, BMCRef: {name: c}}}
  - eventually: {api: *finalizer, count: {min: 2}, within: 10s}
  - eventually: {api: *lock, count: {min: 2}, within: 10s}
  - eventually: {api: *create, count: {min: 2}, within: 10s}
  - never: &written {request: {op: WriteManager}}
  - name: nor without a look for further Servers
    fault: {name: further, api: &further {from: prod, verb: get, object: Server/c-system-1}, status: 500}
  - clear: create
  - eventually: {api: *further, count: {min: 2}, within: 15s}
  - never: *written
  - fault: {name: ending, api: &end {from: prod, verb: delete, kind: ServerMaintenance}, status: 500}
  - clear: further
  - clear: finalizer
  - clear: lock
  - label: {object: [BMCSettings/a, BMCSettings/b, BMCSettings/c], set: {look: again}}
  - eventually: {objects: BMCSettings, match: {status: {state: Applied}}, count: 3}
  - name: deleted settings stay until their maintenances are ended and their lock given up
    fault: {name: unlock, api: *lock, status: 500}
  - name: delete
    delete: {object: [BMCSettings/b, BMCSettings/c]}
  - eventually: {api: *lock, since: delete}
  - eventually: {api: *end, since: delete}
  - holds: {objects: BMCSettings, count: 3, for: 2s}
  - fault: {name: list, api: &list {from: prod, verb: list, kind: ServerMaintenance}, status: 500}
  - delete: {object: BMCSettings/a}
  - holds: {objects: BMCSettings, count: 3, for: 500ms}
  - eventually: {api: {<<: *list, status: 500}}
  - clear: list
  - clear: unlock
  - clear: ending
  - label: {object: [BMC/a, BMC/b, BMC/c], set: {look: again}}
  - eventually: {objects: BMCSettings, count: 0}
  - holds: {objects: BMC, match: {spec: {bmcSettingsRef: null}}, count: 3}
  - eventually: {objects: ServerMaintenance, count: 0}
