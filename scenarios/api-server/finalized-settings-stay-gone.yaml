apiVersion: bmclab/v1
kind: Scenario
name: finalized-settings-stay-gone
description: BIOSSettings whose last pass only took their finalizer off do not lock their Server again while the cache still has them.
tags: [api-server]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - fault: {name: stuck, request: {op: Power}, status: 409}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune, annotations: {metal.ironcore.dev/operation: allow-in-progress-delete}}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenancePolicy: Enforced
        settingsFlow: [{name: network, priority: 1, settings: {PxeRetryCount: "9"}}]
  - eventually: {request: {op: Power, status: 409}}
  - delete: {object: BIOSSettings/tune}
  - name: the operator has seen the deletion
    eventually: {objects: BIOSSettings, expr: "object.status.conditions[0].observedGeneration != object.metadata.generation", count: 0}
  - fault: {name: refused, api: &end {from: prod, verb: delete, kind: ServerMaintenance}, status: 500}
  - clear: stuck
  - eventually: {api: {<<: *end, status: 500}}
  - name: the cache catches up while the last pass fails
    holds: {object: BIOSSettings/tune, exists: true, for: 1s}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BIOSSettings}, hold: true}
  - name: the Server stays in its maintenance, so the cached settings look unfinished
    fault: {name: unseen, api: {from: prod, verb: watch, kind: ServerMaintenance}, hold: true}
  - clear: refused
  - eventually: {object: BIOSSettings/tune, exists: false}
  - name: gone
    label: {object: Server/node-system-0, set: {pass: another}}
  - never: {object: Server/node-system-0, match: {spec: {biosSettingsRef: {}}}, since: gone, for: 3s}
