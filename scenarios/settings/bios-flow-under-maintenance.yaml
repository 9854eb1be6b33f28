apiVersion: bmclab/v1
kind: Scenario
name: bios-flow-under-maintenance
description: A claimed server's BIOS changes only after approval, with one reboot for each step that needs one, and drift starts it again.
tags: [settings, sweep]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: tune
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenancePolicy: OwnerApproval
        settingsFlow:
          - {name: contact, priority: 1, settings: {AdminPhone: "112"}}
          - {name: cpu, priority: 2, settings: {ProcTurboMode: Disabled}}
          - {name: network, priority: 3, settings: {PxeRetryCount: 7, SriovEnabled: true}}
  - eventually: &waiting {object: BIOSSettings/tune, match: {status: {state: InProgress}}, condition: {type: Ready, reason: WaitingForMaintenance}}
  - never: {request: {op: Write}, since: tune, for: 4s}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: "yes"}}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - holds: {bmc: node, match: {bios: {AdminPhone: "112", ProcTurboMode: Disabled, PxeRetryCount: 7, SriovEnabled: true}}}
  - eventually: {objects: ServerMaintenance, count: 0}
  - eventually: {object: Server/node-system-0, match: {spec: {biosSettingsRef: {name: tune}}}, condition: {type: Ready, reason: Reserved}}
  - holds: {request: {op: WriteBIOS}, count: 3}
  - holds: {request: {op: Power}, since: tune, count: 4}

  - host: {bmc: node, bios: {ProcTurboMode: Enabled}}
  - eventually: *waiting
  - delete: {object: BIOSSettings/tune}
  - eventually: {objects: ServerMaintenance, count: 0}
  - eventually: {object: Server/node-system-0, match: {spec: {biosSettingsRef: null}}}
  - holds: {request: {op: WriteBIOS}, count: 3}
