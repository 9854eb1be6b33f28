apiVersion: bmclab/v1
kind: Scenario
name: conflicts-back-off
description: A write that keeps meeting a conflict is tried about once a second, and goes through when the conflicts end.
tags: [api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]

steps:
  - fault: {name: contested, api: {from: prod, verb: update, kind: BIOSSettingsSet}, status: 409}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec: {serverSelector: {}, biosSettingsTemplate: {version: "2.1"}}
  - eventually: {api: &conflicts {from: prod, status: 409}, count: {min: 6}}
  - name: slowed
    holds: {object: BIOSSettingsSet/tune, match: {status: null}}
  - holds: {api: *conflicts, since: slowed, count: {max: 10}, for: 4s}
  - clear: contested
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready}, within: 10s}
