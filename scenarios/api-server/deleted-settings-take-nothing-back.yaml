apiVersion: bmclab/v1
kind: Scenario
name: deleted-settings-take-nothing-back
description: BIOSSettings that are gone, but still in a cache that lags, do not lock their Server again or ask for another maintenance.
tags: [api-server]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenancePolicy: OwnerApproval
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForMaintenance}}
  - eventually: {settled: 500ms}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BIOSSettings}, hold: true}
  - name: a write of its own makes it read the settings from the API server
    host: {bmc: node, bios: {ProcTurboMode: Disabled}}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - eventually: {objects: ServerMaintenance, count: 0}
  - delete: {object: BIOSSettings/tune}
  - eventually: {object: BIOSSettings/tune, exists: false}
  - name: gone
    label: {object: Server/node-system-0, set: {pass: first}}
  - name: one pass finds that they are gone
    eventually: {api: {verb: get, object: BIOSSettings/tune, status: 404}}
  - host: {bmc: node, bios: {ProcTurboMode: Enabled}}
  - name: and the next must not go by the cache
    label: {object: Server/node-system-0, set: {pass: second}}
  - never: {object: Server/node-system-0, match: {spec: {biosSettingsRef: {}}}, since: gone, for: 3s}
  - never: {api: {verb: create, kind: ServerMaintenance}, since: gone}
