apiVersion: bmclab/v1
kind: Scenario
name: clean-up-outlasts-failed-reads
description: A boot configuration or settings that cannot be read or deleted are not taken to be gone.
tags: [api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, biosVersion: "1"}]
faults: [{name: boot, request: {op: Power}, hold: true}]

steps:
  - eventually: {request: {op: Power}}
  - name: discovered
    fault: {name: unread, api: {from: prod, verb: get, kind: ServerBootConfiguration}, status: 500, times: 2}
  - fault: {name: undeleted, api: {from: prod, verb: delete, kind: ServerBootConfiguration}, status: 500, times: 2}
  - clear: boot
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - holds: {objects: ServerBootConfiguration, count: 0}

  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec: {serverRef: {name: node-system-0}, version: "1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Enabled}}]}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: Applied}}
  - eventually: {object: Server/node-system-0, match: {spec: {biosSettingsRef: {name: tune}}}}
  - fault: {name: settings, api: {from: prod, verb: get, kind: BIOSSettings}, status: 500}
  - fault: {name: kept, api: {from: prod, verb: delete, kind: BIOSSettings}, status: 500, times: 2}
  - name: delete
    delete: {object: Server/node-system-0}
  - holds: {object: Server/node-system-0, expr: has(object.metadata.deletionTimestamp), for: 2s}
  - eventually: {api: {verb: get, kind: BIOSSettings}, since: delete}
  - clear: settings
  - eventually: {object: Server/node-system-0, exists: false, since: delete}
  - holds: {api: {verb: delete, object: BIOSSettings/tune, status: 200}}
