apiVersion: bmclab/v1
kind: Scenario
name: stale-hosts-mislead-nobody
description: With a stale cache of UnmanagedServers, a set serves no host that has left it, and a BMC creates no Server for a new one.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: left, owner: prod, enroll: unmanaged, labels: {tuned: "true"}}
  - {name: new, enroll: none}

steps:
  - eventually: {object: UnmanagedServer/left, condition: {type: Ready, status: True}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: UnmanagedServer}, hold: true}
  - label: {object: UnmanagedServer/left, set: {tuned: null}}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettingsSet
        metadata: {name: tune}
        spec: {unmanagedServerSelector: {matchLabels: {tuned: "true"}}, biosSettingsTemplate: {version: "1"}}
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: UnmanagedServer, metadata: {name: new}, spec: {bmcRef: {name: new}}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSecret
        metadata: {name: new}
        stringData: {username: "${bmc.new.username}", password: "${bmc.new.password}"}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: new}
        spec: {access: {ip: "${bmc.new.ip}"}, protocol: {name: Redfish, port: "${bmc.new.port}"}, bmcSecretRef: {name: new}}
  - eventually: {object: BMC/new, condition: {type: Ready, status: True}}
  - never: {api: {verb: create, kind: Server}}
  - never: {api: {verb: create, kind: BIOSSettings}, for: 500ms}
  - clear: stale
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {fullyLabeledServers: 0}}, condition: {type: Ready, status: True}}
