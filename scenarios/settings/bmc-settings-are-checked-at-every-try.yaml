apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-are-checked-at-every-try
description: BMC settings that wait for a busy BMC stop when a maintenance ends or the firmware changes.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, firmwareVersion: "7", systems: 2}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: On, serverRef: {name: node-system-0}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: Available}}
  - apply:
      - &first
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {namespace: default, name: mine}
        spec: {serverRef: {name: node-system-0}, policy: Enforced, serverPower: On}
      - {<<: *first, metadata: {namespace: kube-public, name: mine}, spec: {serverRef: {name: node-system-1}, serverPower: Off}}
  - eventually: {objects: ServerMaintenance, match: {status: {state: InMaintenance}}, count: 2}
  - fault: {name: busy, request: {op: WriteManager}, status: 409}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tag}
      spec:
        BMCRef: {name: node}
        version: "7"
        serverMaintenanceRefs:
          - serverMaintenanceRef: {namespace: default, name: mine}
          - {}
          - serverMaintenanceRef: {namespace: kube-public, name: mine}
        settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}
  - eventually: {request: {op: WriteManager}, within: 10s}
  - delete: {object: ServerMaintenance/default/mine}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: NotFound}, within: 10s}
  - clear: busy
  - name: the first Server's new maintenance lacks its approval, though the last is held
    apply: {<<: *first, spec: {serverRef: {name: node-system-0}, policy: OwnerApproval, serverPower: On}}
  - eventually: {object: BMCSettings/tag, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.reason != 'NotFound')", within: 10s}
  - holds: {object: BMCSettings/tag, condition: {type: Ready, reason: WaitingForMaintenance, message: node-system-0}}
  - name: the firmware is updated meanwhile
    fault: {name: updated, request: {op: Read, path: /redfish/v1/Managers/BMC}, merge: {FirmwareVersion: "8"}}
  - label: {object: BMCSettings/tag, set: {look: again}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: VersionUpdatePending}, within: 10s}
  - never: {request: {op: WriteManager, applied: true}}
  - never: {api: {verb: [create, delete], kind: ServerMaintenance}}
