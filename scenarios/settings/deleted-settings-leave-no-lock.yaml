apiVersion: bmclab/v1
kind: Scenario
name: deleted-settings-leave-no-lock
description: Settings that are deleted before the cache shows their lock still take it off their Server.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {settled: 1s}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: Server}, hold: true}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec: {serverRef: {name: node-system-0}, version: later, settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - eventually: {object: Server/node-system-0, match: {spec: {biosSettingsRef: {name: tune}}}}
  - delete: {object: BIOSSettings/tune}
  - eventually: {object: BIOSSettings/tune, exists: false}
  - holds: {object: Server/node-system-0, match: {spec: {biosSettingsRef: null}}}
