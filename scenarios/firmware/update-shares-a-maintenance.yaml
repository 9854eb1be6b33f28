apiVersion: bmclab/v1
kind: Scenario
name: update-shares-a-maintenance
description: Under a user's maintenance, no image is sent to a host that is to go off, even if the cache says otherwise, and settings leave the power to the update.
tags: [firmware, api-server]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: mine}
      spec: {serverRef: {name: node-system-0}, policy: Enforced, serverPower: On}
  - eventually: {object: ServerMaintenance/default/mine, condition: {type: Ready, reason: InMaintenance}}
  # A new process has all that in its cache.
  - instance: {name: prod, do: restart}
  - eventually: {request: {op: Login}, count: 2}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: ServerMaintenance}, hold: true}
  - patch: {object: ServerMaintenance/default/mine, merge: {spec: {serverPower: Off}}}
  - hardware: {bmc: node, do: holdUpdates}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersion
      metadata: {name: bios}
      spec:
        serverRef: {name: node-system-0}
        serverMaintenanceRef: {namespace: default, name: mine}
        version: "2.2"
        image: {URI: "https://images.invalid/bios-2.2.bin"}
  - eventually: {request: {op: Read, path: /redfish/v1/UpdateService/FirmwareInventory}, count: {min: 2}, within: 10s}
  - never: {request: {op: Update}}
  - clear: stale
  - eventually: {object: BIOSVersion/bios, match: {status: {flash: {phase: Running}}}, within: 10s}
  - holds: {bmc: node, match: {power: On}}

  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        serverMaintenanceRef: {namespace: default, name: mine}
        version: "2.1"
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: Flashing}, within: 10s}
  - name: the settings have not begun
    holds: {object: BIOSSettings/tune, match: {status: {state: Pending, staged: null}}}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {object: BIOSVersion/bios, match: {status: {state: Completed}}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: VersionUpdatePending}}
  - holds: {object: ServerMaintenance/default/mine, match: {status: {state: InMaintenance}}}
