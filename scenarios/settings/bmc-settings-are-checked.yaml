apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-are-checked
description: Each setting that a BMC cannot take, or that could control its unmanaged host, is named before any write.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: node, owner: prod, profile: host-attributes.profile.yaml, firmwareVersion: "7", enroll: unmanaged}
  - {name: managed, owner: prod, profile: host-attributes.profile.yaml, firmwareVersion: "7"}

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - apply: &settings
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tune}
      spec:
        BMCRef: {name: node}
        version: "7"
        settings:
          DELETE /redfish/v1/AccountService/Accounts/2: "{}"
          IPMILan.1.Enable: Sometimes
          Info.1.Product: Other
          Missing.1.Name: "1"
          NTPConfigGroup.1.NTP1: valid.example.com
          PATCH /redfish/v1/AccountService: "{} {}"
          PATCH /redfish/v1/EventService: "null"
          PATCH /redfish/v1/Managers/Missing: "{}"
          PATCH /redfish/v1/SessionService: "[]"
  - eventually: &judged
      object: BMCSettings/tune
      expr: object.status.conditions.exists(c, c.type == 'Ready' && c.observedGeneration == object.metadata.generation)
  - holds:
      object: BMCSettings/tune
      match: {status: {state: Failed, failedAttempts: null}}
      condition: {type: Ready, reason: SettingsValidationFailed}
      expr: >-
        ['Accounts/2: must be an attribute', 'IPMILan.1.Enable: must be one of', 'Info.1.Product: is read-only',
        'Missing.1.Name: the BMC has no such attribute', 'AccountService: the value must be a JSON object',
        'EventService: the value must be a JSON object', 'Managers/Missing: the BMC answered 404',
        'SessionService: the value must be a JSON object'].all(text, object.status.conditions[0].message.contains(text))

  - name: what is not the BMC's own, or decides what a host boots
    apply:
      <<: *settings
      spec:
        BMCRef: {name: node}
        version: "7"
        settings:
          PATCH /redfish/v1/Chassis/System.Embedded.1: "{}"
          PATCH /redfish/v1/Managers/%2e%2e/Systems/System.Embedded.1: "{}"
          PATCH /redfish/v1/Systems/redfish/v1/Managers: "{}"
          PATCH /redfish/v1/Managers/iDRAC.Embedded.1/virtualmedia/CD: "{}"
          POST /redfish/v1/Managers/iDRAC.Embedded.1/Jobs: "{}"
          POST /redfish/v1/Managers/iDRAC.Embedded.1/Oem/ImportSystemConfiguration: "{}"
          POST /redfish/v1/Managers/iDRAC.Embedded.1/Oem/RemoteControl: "{}"
          POST /redfish/v1/Managers/iDRAC.Embedded.1/Oem/RemoteMap: "{}"
  - eventually: *judged
  - holds:
      object: BMCSettings/tune
      expr: object.status.conditions[0].message.matches('(.*is not a setting of the BMC itself){8}')

  - name: attributes that control a host, by name and in a body
    apply:
      <<: *settings
      spec:
        BMCRef: {name: node}
        version: "7"
        settings:
          PATCH /redfish/v1/Managers/iDRAC.Embedded.1/Oem/Dell/DellAttributes/iDRAC.Embedded.1: >-
            {"Attributes": {"serverboot.1.FirstBootDevice": "PXE"}}
          RFS.1.Image: os.iso
          ServerBoot.1.FirstBootDevice: PXE
          ServerPwr.1.PSRapidOn: Disabled
          VirtualMedia.1.Attached: Attached
  - eventually: *judged
  - holds:
      object: BMCSettings/tune
      condition:
        type: Ready
        reason: SettingsValidationFailed
        message: >-
          DellAttributes/iDRAC.Embedded.1, RFS.1.Image, ServerBoot.1.FirstBootDevice, ServerPwr.1.PSRapidOn,
          VirtualMedia.1.Attached

  - name: a read-only attribute may be named with the value that it has
    apply:
      <<: *settings
      spec: {BMCRef: {name: node}, version: "7", settings: {Info.1.Product: Integrated Dell Remote Access Controller}}
  - eventually: *judged
  - holds: {object: BMCSettings/tune, match: {status: {state: Applied}}}
  - never: {request: {bmc: node, op: Write}}

  - eventually: {object: Server/managed-system-0, condition: {type: Ready, reason: Available}}
  - name: a managed host has no other system to disturb
    apply:
      <<: *settings
      metadata: {name: managed}
      spec: {BMCRef: {name: managed}, version: "7", settings: {ServerPwr.1.PSRapidOn: Disabled}}
  - eventually: {object: BMCSettings/managed, expr: "object.status.state in ['Applied', 'Failed']"}
  - holds: {object: BMCSettings/managed, match: {status: {state: Applied}}}
