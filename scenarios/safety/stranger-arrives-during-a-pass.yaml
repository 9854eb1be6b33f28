apiVersion: bmclab/v1
kind: Scenario
name: stranger-arrives-during-a-pass
description: The machine is asked who it is just before each write, since it may have changed since it was last read.
tags: [safety]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: ours, owner: prod}, {name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: Server/ours-system-0, condition: {type: Ready, reason: Available}}
  - name: the session goes on, so nothing has the BMC look again
    fault: {name: other, request: {bmc: ours, op: Read, path: /redfish/v1/Systems/1}, merge: &other {UUID: 00000000-0000-4000-8000-000000000001}}
  - {include: ../steps/add-user.yaml, with: {bmc: ours, user: robot}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready}}
  - never: {request: {op: WriteAccount}}
  - holds: {object: BMCUser/robot, condition: {type: Ready, reason: UnknownSystem}}

  - name: the settings have read their host, and are about to write
    fault: {name: slow, api: &record {from: prod, verb: update, object: BIOSSettings/node}, hold: true}
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerMaintenance, metadata: {name: mine}, spec: {serverRef: {name: node-system-0}, policy: Enforced, serverPower: On}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: InMaintenance}}
  - eventually: {object: ServerMaintenance/default/mine, match: {status: {state: InMaintenance}}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: node}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenanceRef: {namespace: default, name: mine}
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {api: *record}
  - fault: {name: another, request: {bmc: node, op: Read, path: /redfish/v1/Systems/1}, merge: *other}
  - clear: slow
  - eventually: {object: BIOSSettings/node, condition: {type: Ready}}
  - never: {request: {op: WriteBIOS}}
  - eventually: {object: BIOSSettings/node, condition: {type: Ready, reason: UnknownSystem}}
