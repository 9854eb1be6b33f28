apiVersion: bmclab/v1
kind: Scenario
name: bios-edit-and-deletion-are-safe
description: Settings that are edited during a pass write no old value, and a deletion waits until the host has rebooted.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - fault: {name: busy, request: {op: WriteBIOS}, status: 409}
  - fault: {name: stuck, request: {op: Power}, status: 409}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune, annotations: {metal.ironcore.dev/operation: allow-in-progress-delete}}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenancePolicy: Enforced
        settingsFlow: [{name: network, priority: 1, settings: {PxeRetryCount: "9"}}]
  - eventually: {request: {op: WriteBIOS}}
  - name: stall
    fault: {name: slow, request: &current {op: Read, path: /redfish/v1/Systems/1/Bios}, hold: true}
  - eventually: {request: {<<: *current, applied: false}, since: stall}
  - name: the busy write is due again
    holds: {bmc: node, match: {pendingBios: {PxeRetryCount: null}}, for: 2s}
  - patch: {object: BIOSSettings/tune, merge: {spec: {settingsFlow: [{name: network, priority: 1, settings: {PxeRetryCount: "7"}}]}}}
  - clear: busy
  - clear: slow
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: Rebooting}}
  - never: {bmc: node, match: {pendingBios: {PxeRetryCount: 9}}}

  - eventually: {object: ServerMaintenance/default/tune, match: {spec: {policy: Enforced, serverPower: Off}}}
  - eventually: {request: {op: Power, status: 409}}
  - delete: {object: BIOSSettings/tune}
  - name: the operator has seen the deletion
    eventually: {objects: BIOSSettings, expr: "object.status.conditions[0].observedGeneration != object.metadata.generation", count: 0}
  - holds: {object: BIOSSettings/tune, exists: true, for: 1s}
  - clear: stuck
  - eventually: {object: BIOSSettings/tune, exists: false}
  - holds: {bmc: node, match: {power: On, bios: {PxeRetryCount: 7}}}
  - holds: {api: {from: prod, verb: delete, kind: ServerMaintenance}}
  - eventually: {object: Server/node-system-0, match: {spec: {biosSettingsRef: null}}, condition: {type: Ready, reason: Reserved}, within: 10s}
