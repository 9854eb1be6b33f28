apiVersion: bmclab/v1
kind: Scenario
name: stranger-arrives-during-a-pass
description: The machine is asked who it is just before each write, since it may have changed since it was last read.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: ours, owner: prod}, {name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - name: the session goes on, so nothing has the BMC look again
    fault: {name: other, request: {bmc: ours, op: Read, path: /redfish/v1/Systems/1}, merge: &other {UUID: 00000000-0000-4000-8000-000000000001}}
  - {include: ../steps/add-user.yaml, with: {bmc: ours, user: robot}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready}}
  - never: {request: {op: WriteAccount}}
  - holds: {object: BMCUser/robot, condition: {type: Ready, reason: UnknownSystem}}

  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {name: mine}
        spec: {serverRef: &node {name: node-system-0}, policy: Enforced, serverPower: On}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: tune}
        spec: {serverRef: *node, version: "2.1", serverMaintenanceRef: {namespace: default, name: mine}}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - eventually: {object: ServerMaintenance/default/mine, match: {status: {state: InMaintenance}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: InMaintenance, current: true}}
  - name: edit
    fault: {name: slow, api: &record {from: prod, verb: update, object: BIOSSettings/tune}, hold: true}
  - patch: {object: BIOSSettings/tune, merge: {spec: {settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}}}
  - name: the settings have read their host, and are about to write
    eventually: {api: *record, since: edit}
  - fault: {name: another, request: {bmc: node, op: Read, path: /redfish/v1/Systems/1}, merge: *other}
  - clear: slow
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, current: true}}
  - never: {request: {op: WriteBIOS}}
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: UnknownSystem}}
