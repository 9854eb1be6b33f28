apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-by-uri
description: A PATCH key is written once, with every Server of the BMC in maintenance, on each vendor.
tags: [settings]
requires: [reference-behaviour]

matrix:
  vendor:
    - {profile: generic, manager: BMC}
    - {profile: dell, manager: iDRAC.Embedded.1}
    - {profile: hpe, manager: "1"}
    - {profile: lenovo, manager: "1"}
    - {profile: supermicro, manager: "1"}
    - {profile: openbmc, manager: bmc}
instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: "${matrix.vendor.profile}", firmwareVersion: "7"}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: tune
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: time}
      spec:
        BMCRef: {name: node}
        version: "7"
        serverMaintenancePolicy: OwnerApproval
        settings:
          PATCH /redfish/v1/Managers/${matrix.vendor.manager}/NetworkProtocol: '{"NTP": {"ProtocolEnabled": true, "NTPServers": ["ntp.example.com"]}}'
  - eventually: {objects: ServerMaintenance, condition: {type: Ready, reason: WaitingForApproval}, count: 1}
  - never: {request: {op: WriteManager}}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - eventually: {object: BMCSettings/time, match: {status: {state: Applied}}}
  - eventually: {objects: ServerMaintenance, count: 0}
  - holds: {request: {op: Write}, since: tune, count: 1}
