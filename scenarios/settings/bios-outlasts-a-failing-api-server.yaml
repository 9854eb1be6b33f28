apiVersion: bmclab/v1
kind: Scenario
name: bios-outlasts-a-failing-api-server
description: BIOS settings skip no step, neither on their way in nor on their way out, because the API server failed it.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h, --bmc-request-rate=100]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1", systems: 3}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 3}
  - name: no maintenance without the finalizer and the lock
    fault: {name: finalizer, api: &finalizer {from: prod, verb: patch, object: BIOSSettings/a}, status: 500}
  - fault: {name: lock, api: &lock {from: prod, verb: patch, object: Server/node-system-1}, status: 500}
  - apply:
      - &settings
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: a}
        spec: &spec {serverRef: {name: node-system-0}, version: "2.1", settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: a}}]}
      - {<<: *settings, metadata: {name: b}, spec: {<<: *spec, serverRef: {name: node-system-1}}}
  - eventually: {api: {<<: *finalizer, status: 500}, count: {min: 2}, within: 10s}
  - eventually: {api: {<<: *lock, status: 500}, count: {min: 2}, within: 10s}
  - never: {api: {verb: create, kind: ServerMaintenance}}
  - name: no write without a look at the present spec
    fault: {name: confirm, api: &confirm {from: prod, verb: get, object: BIOSSettings/c}, status: 500}
  - apply: {<<: *settings, metadata: {name: c}, spec: {<<: *spec, serverRef: {name: node-system-2}}}
  - eventually: {object: Server/node-system-2, match: {status: {state: Maintenance, powerState: On}}}
  - eventually: {api: *confirm, count: {min: 3}, within: 10s}
  - never: {request: {op: WriteBIOS}, for: 500ms}
  - fault: {name: ending, api: &end {from: prod, verb: delete, object: ServerMaintenance/default/a}, status: 500}
  - fault: {name: hiccup, api: {<<: *end, object: ServerMaintenance/default/b}, status: 500, times: 3}
  - clear: confirm
  - clear: finalizer
  - clear: lock
  - label: {object: [BIOSSettings/a, BIOSSettings/b, BIOSSettings/c], set: {look: again}}
  - eventually: {objects: BIOSSettings, match: {status: {state: Applied}}, count: 3}
  - name: each system of the BMC has its own BIOS
    holds: {request: {op: WriteBIOS}, count: 3}
  - eventually: {objects: ServerMaintenance, count: 1}
  - name: deleted settings stay until their maintenance is ended and their lock given up
    fault: {name: unlock, api: *lock, status: 500}
  - delete: {object: [BIOSSettings/a, BIOSSettings/b]}
  - eventually: {api: *lock, since: deleted settings stay until their maintenance is ended and their lock given up}
  - holds: {objects: BIOSSettings, count: 3, for: 500ms}
  - clear: ending
  - clear: unlock
  - label: {object: [Server/node-system-0, Server/node-system-1], set: {look: again}}
  - eventually: {objects: BIOSSettings, count: 1}
  - holds: {objects: Server, match: {spec: {biosSettingsRef: null}}, count: 2}
  - eventually: {objects: ServerMaintenance, count: 0}
