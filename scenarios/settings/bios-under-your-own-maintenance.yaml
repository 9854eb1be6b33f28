apiVersion: bmclab/v1
kind: Scenario
name: bios-under-your-own-maintenance
description: BIOS settings use the maintenance that they name once it holds their Server, switch the host on first, and never delete it.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1", systems: 2}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune, annotations: {metal.ironcore.dev/operation: allow-in-progress-update}}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenanceRef: {namespace: default, name: mine}
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready}}
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: NotFound, message: mine}}

  - name: one that cannot start will not do
    apply: &maintenance
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: mine}
      spec: {serverRef: {name: node-system-0}, serverPower: Sideways}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForMaintenance}, within: 10s}
  - name: it stays so, and comes to rest, so that only the maintenance can wake it
    holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForMaintenance}, for: 1s}
  - delete: {object: ServerMaintenance/default/mine}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: NotFound}, within: 10s}

  - name: nor one that holds another Server
    apply: {<<: *maintenance, spec: {serverRef: {name: node-system-1}, serverPower: Off}}
  - eventually: {object: ServerMaintenance/default/mine, match: {status: {state: InMaintenance}}}
  - patch: {object: BIOSSettings/tune, merge: {spec: {retryPolicy: {maxAttempts: 0}}}}
  - eventually: {object: BIOSSettings/tune, match: {status: {observedGeneration: 2, state: InProgress}}}
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForMaintenance}}
  - delete: {object: ServerMaintenance/default/mine}
  - eventually: {object: ServerMaintenance/default/mine, exists: false}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: Available}}

  - name: stuck
    fault: {name: stuck, request: {op: Power}, status: 409}
  - apply: {<<: *maintenance, spec: {serverRef: {name: node-system-0}, serverPower: Off}}
  - eventually: {request: {op: [Power, WriteBIOS]}, since: stuck}
  - never: {request: {op: WriteBIOS}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForPowerOn}, within: 10s}
  - never: {request: {op: WriteBIOS}}
  - clear: stuck
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - holds: {bmc: node, system: 0, match: {bios: {ProcTurboMode: Disabled}}}
  - holds: {bmc: node, system: 1, match: {bios: {ProcTurboMode: Enabled}}}
  - delete: {object: BIOSSettings/tune}
  - eventually: {object: BIOSSettings/tune, exists: false}
  - never: {api: {verb: [create, delete], kind: ServerMaintenance}}
