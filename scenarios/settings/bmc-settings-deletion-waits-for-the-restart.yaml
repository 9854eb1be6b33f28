apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-deletion-waits-for-the-restart
description: Deleted settings hand no Server back from the moment that the restart is sent until the BMC answers again.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, profile: restarting-manager.profile.yaml, firmwareVersion: "7"}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault: {name: slow, request: {op: ResetManager}, hold: true}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tune, annotations: {metal.ironcore.dev/operation: allow-in-progress-delete}}
      spec: {BMCRef: {name: node}, version: "7", settings: {WebServer.1.Timeout: "600"}}
  - eventually: {request: {op: ResetManager}}
  - delete: {object: BMCSettings/tune}
  - name: the request is on its way
    holds: {object: BMCSettings/tune, exists: true, for: 2s}
  - fault: {name: away, request: {op: Read}, status: 503}
  - clear: slow
  - eventually: {object: BMC/node, condition: {type: Ready, reason: ConnectionFailed}}
  - name: the BMC is away
    holds: {object: BMCSettings/tune, exists: true, for: 700ms}
  - never: {api: {verb: delete, kind: ServerMaintenance}}
  - clear: away
  - eventually: {object: BMCSettings/tune, exists: false}
  - eventually: {objects: ServerMaintenance, count: 0}
