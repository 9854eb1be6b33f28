apiVersion: bmclab/v1
kind: Scenario
name: bios-and-events-on-every-vendor
description: BIOS settings are applied on each vendor that has attributes, and every vendor takes subscriptions.
tags: [vendors]
requires: [reference-behaviour]

instances: [{name: prod, args: [--event-url=http://192.0.2.1:10001, --event-port=0]}]
fleet:
  - {name: generic, profile: generic, owner: prod, biosVersion: "1"}
  - {name: dell, profile: dell, owner: prod, biosVersion: "1"}
  - {name: hpe, profile: hpe, owner: prod, biosVersion: "1"}
  - {name: lenovo, profile: lenovo, owner: prod, biosVersion: "1"}
  - {name: supermicro, profile: supermicro, owner: prod, biosVersion: "1"}
  - {name: openbmc, profile: openbmc, owner: prod, biosVersion: "1"}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 6}
  - eventually: {objects: BMC, condition: {type: Subscribed, status: True}, all: true}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: all}
      spec:
        serverSelector: {}
        biosSettingsTemplate: {version: "1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - eventually: {object: BIOSSettingsSet/all, match: {status: {completedBIOSSettings: 5}}}
  - eventually: {object: BIOSSettings/all-openbmc-system-0, condition: {type: Ready, reason: SettingsValidationFailed}}
  - holds: {request: {op: WriteBIOS, applied: true}, count: 5}
