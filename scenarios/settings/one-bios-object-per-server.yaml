apiVersion: bmclab/v1
kind: Scenario
name: one-bios-object-per-server
description: A Server's biosSettingsRef is a lock, which its holder gives up on deletion and the next settings take.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]
faults: [{name: late, request: {op: Login}, hold: true}]

steps:
  - apply: &settings
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Enabled}}]
  - eventually: &waiting {object: BIOSSettings/tune, condition: {type: Ready, reason: NotFound}}
  - eventually: {request: {op: Login}}
  - name: they come to rest, so that only the new Server can wake them
    holds: {<<: *waiting, for: 500ms}
  - clear: late
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - name: settings that are in force need no maintenance
    never: {api: {verb: create, kind: ServerMaintenance}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply: {<<: *settings, metadata: {name: rival}}
  - eventually: {object: BIOSSettings/rival, condition: {type: Ready}}
  - holds: {object: BIOSSettings/rival, match: {status: {state: Pending}}, condition: {type: Ready, reason: Conflict, message: tune}}

  - name: the lock counts for more than age
    patch: {object: Server/node-system-0, merge: {spec: {biosSettingsRef: {name: rival}}}}
  - eventually: {object: BIOSSettings/rival, match: {status: {state: Applied}}, within: 10s}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: Conflict}}
  - name: only its holder gives it up
    delete: {object: BIOSSettings/tune}
  - eventually: {object: BIOSSettings/tune, exists: false}
  - holds: {object: Server/node-system-0, match: {spec: {biosSettingsRef: {name: rival}}}, since: only its holder gives it up}

  - apply: {<<: *settings, metadata: {name: heir}}
  - eventually: {object: BIOSSettings/heir, condition: {type: Ready, reason: Conflict}}
  - delete: {object: BIOSSettings/rival}
  - eventually: {object: BIOSSettings/heir, match: {status: {state: Applied}}}
  - holds: {object: Server/node-system-0, match: {spec: {biosSettingsRef: {name: heir}}}}

  - name: a Server that is not found holds no deletion up
    label: {object: Server/node-system-0, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - eventually: {object: BIOSSettings/heir, condition: {type: Ready, reason: NotFound}}
  - delete: {object: BIOSSettings/heir}
  - eventually: {object: BIOSSettings/heir, exists: false, within: 10s}
