apiVersion: bmclab/v1
kind: Scenario
name: bios-update-waits-for-its-owner
description: A tenant's BIOS is flashed once the owner approves, and the host is rebooted once and handed back.
tags: [firmware, core, sweep]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: asked
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersion
      metadata: {name: bios}
      spec:
        serverRef: {name: node-system-0}
        version: "2.2"
        image: {URI: "https://images.invalid/bios-2.2.bin", transferProtocol: HTTPS}
        updatePolicy: Force
        serverMaintenancePolicy: OwnerApproval
  - eventually: {object: ServerMaintenance/default/bios, condition: {type: Ready, reason: WaitingForApproval}}
  - never: {request: {op: Update}}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - eventually:
      object: BIOSVersion/bios
      match: {status: {state: Completed, flash: null}}
      condition: {type: VersionUpgradeVerification, status: True, reason: VersionUpdateVerified}
  - holds: {bmc: node, match: {biosVersion: "2.2"}}
  - holds: {request: {op: Update, body: {TransferProtocol: HTTPS, ForceUpdate: true, "@Redfish.OperationApplyTime": OnReset}}, count: 1}
  - eventually: {objects: ServerMaintenance, count: 0}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On, biosVersion: "2.2"}}}
  - eventually: {object: BMC/node, match: {metadata: {annotations: {metal.ironcore.dev/flashing: null}}}}
