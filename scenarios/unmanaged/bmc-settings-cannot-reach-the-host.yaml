apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-cannot-reach-the-host
description: No key of a BMCSettings can switch a host, restart its BMC or get round the gate.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, firmwareVersion: "7", enroll: unmanaged, power: On}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: sly}
      spec:
        BMCRef: {name: node}
        version: "7"
        settings:
          POST /redfish/v1/Systems/1/Actions/ComputerSystem.Reset: '{"ResetType": "ForceOff"}'
          POST /redfish/v1/Managers/BMC/Actions/Manager.Reset: '{"ResetType": "GracefulRestart"}'
          PATCH /redfish/v1/Managers/../Systems/1/Bios/Settings: '{"Attributes": {"ProcTurboMode": "Disabled"}}'
  - eventually:
      object: BMCSettings/sly
      condition: {type: Ready, reason: SettingsValidationFailed}
      expr: object.status.conditions[0].message.matches('(.*is not a setting of the BMC itself){3}')
  - name: an action could do anything
    patch:
      object: BMCSettings/sly
      merge: {spec: {settings: null}}
  - patch:
      object: BMCSettings/sly
      merge: {spec: {settings: {POST /redfish/v1/Managers/BMC/Actions/Oem/Acme.Do: "{}"}}}
  - eventually: {object: BMCSettings/sly, condition: {type: Ready, reason: SettingsValidationFailed, message: has an unmanaged host}}
  - never: {request: {op: Write}}
