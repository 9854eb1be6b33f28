apiVersion: bmclab/v1
kind: Scenario
name: bios-is-checked-at-every-stage
description: What someone else stages stops a change at any stage, as does a BIOS that cannot be read, and a host is off before it is switched on.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenancePolicy: OwnerApproval
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForMaintenance}}
  - name: while the settings wait for their maintenance
    fault: &foreign {name: early, request: &pending {op: Read, path: /redfish/v1/Systems/1/Bios/Settings}, merge: {Attributes: {PxeRetryCount: 9}}}
  - eventually: {request: *pending, since: while the settings wait for their maintenance, count: {min: 3}}
  - holds: &stopped {object: BIOSSettings/tune, condition: {type: Ready, reason: PendingSettingsCheck}}
  - name: what cannot be read is not known to be gone
    fault: {name: unreadable, request: *pending, status: 500}
  - clear: early
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - eventually: {object: ServerMaintenance/default/tune, match: {status: {state: InMaintenance}}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: InternalServerError}, within: 10s}
  - never: {request: {op: WriteBIOS}}
  - fault: {name: stuck, request: {op: Power}, status: 409}
  - clear: unreadable
  - eventually: {object: ServerMaintenance/default/tune, match: {spec: {serverPower: Off}}}
  - name: once their own values are staged
    fault: {<<: *foreign, name: late}
  - eventually: {<<: *stopped, within: 10s}
  - name: the reboot is called off
    eventually: {object: ServerMaintenance/default/tune, match: {spec: {serverPower: On}}, within: 10s}
  - name: a host on its way down is not off yet
    fault: {name: slow-to-go, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {PowerState: PoweringOff}}
  - clear: late
  - eventually: {object: ServerMaintenance/default/tune, match: {spec: {serverPower: Off}}}
  - name: going
    eventually: {request: *pending, since: going, count: {min: 2}}
  - holds: {object: ServerMaintenance/default/tune, match: {spec: {serverPower: Off}}, since: going}
  - clear: slow-to-go
  - clear: stuck
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - holds: {request: {op: WriteBIOS}, count: 1}
