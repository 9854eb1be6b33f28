apiVersion: bmclab/v1
kind: Scenario
name: bios-needs-its-maintenance-at-each-step
description: No step is written before its maintenance has begun and the host is on, nor after the maintenance has gone.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: the Server names the maintenance, but is not in Maintenance yet
    fault: {name: entering, api: {from: prod, verb: update, kind: Server}, hold: true}
  - fault: {name: own, request: &pending {op: Read, path: /redfish/v1/Systems/1/Bios/Settings}, merge: {Attributes: {PxeRetryCount: 9}}}
  - apply:
      - &maintenance
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {name: mine}
        spec: {serverRef: {name: node-system-0}, policy: Enforced, serverPower: On}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: tune}
        spec:
          serverRef: {name: node-system-0}
          version: "2.1"
          serverMaintenanceRef: {namespace: default, name: mine}
          settingsFlow:
            - {name: contact, priority: 1, settings: {AdminPhone: "112"}}
            - {name: network, priority: 2, settings: {PxeRetryCount: "7"}}
  - eventually: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {name: mine}}}}
  - name: named
    eventually: {request: *pending, since: named, count: {min: 3}}
  - never: {request: {op: WriteBIOS}, for: 2s}
  - name: a pending value that a later step sets is nobody else's
    holds: &waiting {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForMaintenance}}
  - clear: own
  - fault: {name: slow-to-come, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {PowerState: PoweringOn}}
  - name: coming
    eventually: {request: *pending, since: coming, count: {min: 2}}
  - clear: entering
  - eventually: {object: BIOSSettings/tune, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.reason != 'WaitingForMaintenance')"}
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForPowerOn}}
  - fault: {name: busy, request: {op: WriteBIOS}, status: 409, skip: 1}
  - clear: slow-to-come
  - eventually: {request: {op: WriteBIOS, status: 409}}
  - name: between two steps, the maintenance gives way to one that lacks approval
    delete: {object: ServerMaintenance/default/mine}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: NotFound}, within: 10s}
  - clear: busy
  - apply: {<<: *maintenance, spec: {serverRef: {name: node-system-0}, policy: OwnerApproval, serverPower: On}}
  - eventually: {<<: *waiting, within: 10s}
  - holds: {request: {op: WriteBIOS, applied: true}, count: 1}
