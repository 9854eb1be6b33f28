apiVersion: bmclab/v1
kind: Scenario
name: failures-put-nothing-to-sleep
description: However many passes over an object have failed on the API server, the next comes within seconds.
tags: [api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]

steps:
  - fault: {name: failing, api: {from: prod, verb: update, kind: BIOSSettingsSet}, status: 500}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec: {serverSelector: {}, biosSettingsTemplate: {version: "2.1"}}
  - eventually: {api: &failures {from: prod, status: 500}, count: {min: 10}}
  - name: each edit causes a pass, whose failure doubles the wait
    label: {object: BIOSSettingsSet/tune, set: {edit: a}}
  - eventually: {api: *failures, count: {min: 11}}
  - label: {object: BIOSSettingsSet/tune, set: {edit: b}}
  - eventually: {api: *failures, count: {min: 12}}
  - label: {object: BIOSSettingsSet/tune, set: {edit: c}}
  - eventually: {api: *failures, count: {min: 13}}
  - label: {object: BIOSSettingsSet/tune, set: {edit: d}}
  - eventually: {api: *failures, count: {min: 14}}
  - name: quiet
    eventually: {api: *failures, since: quiet, count: {min: 2}, within: 20s}
