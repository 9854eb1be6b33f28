apiVersion: bmclab/v1
kind: Scenario
name: own-maintenance-is-not-orphaned
description: Settings of either kind end their own maintenance as soon as they name another for that Server.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1", firmwareVersion: "7"}]

steps:
  - include: ../steps/reserve-node.yaml
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: tune}
        spec:
          serverRef: {name: node-system-0}
          version: "2.1"
          serverMaintenancePolicy: OwnerApproval
          settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: tag}
        spec:
          BMCRef: {name: node}
          version: "7"
          serverMaintenancePolicy: OwnerApproval
          settings: {"PATCH /redfish/v1/Managers/BMC": '{"ServiceIdentification": "a"}'}
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerMaintenance, metadata: {name: mine}, spec: {serverRef: {name: node-system-0}, policy: OwnerApproval, serverPower: On}}
  - eventually: {objects: ServerMaintenance, condition: {type: Ready, reason: WaitingForApproval}, count: 3}
  - patch: {object: BIOSSettings/tune, merge: {spec: {serverMaintenanceRef: &mine {namespace: default, name: mine}}}}
  - patch: {object: BMCSettings/tag, merge: {spec: {serverMaintenanceRefs: [{serverMaintenanceRef: *mine}]}}}
  - eventually: {objects: ServerMaintenance, count: 1, within: 10s}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - eventually: {object: BMCSettings/tag, match: {status: {state: Applied}}}
  - holds: {object: ServerMaintenance/default/mine, match: {spec: {serverPower: On}}}
