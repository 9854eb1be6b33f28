apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-mistrust-maintenances
description: A maintenance that is being deleted allows no write, and a deletion ends one that the cache has not seen yet.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, firmwareVersion: "7"}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: ending, finalizers: [example.com/keep]}
      spec: {serverRef: {name: node-system-0}, serverPower: Off}
  - eventually: {object: ServerMaintenance/default/ending, match: {status: {state: InMaintenance}}}
  - delete: {object: ServerMaintenance/default/ending}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tag}
      spec:
        BMCRef: {name: node}
        version: "7"
        serverMaintenanceRefs: [{serverMaintenanceRef: {namespace: default, name: ending}}]
        settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "first"}'}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready}}
  - never: {request: {op: WriteManager}, for: 500ms}
  - patch: {object: ServerMaintenance/default/ending, merge: {metadata: {finalizers: null}}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: NotFound}}

  - fault: {name: stale, api: {from: prod, verb: watch, kind: ServerMaintenance}, hold: true}
  - patch: {object: BMCSettings/tag, merge: {spec: {serverMaintenanceRefs: null}}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: WaitingForMaintenance}}
  - delete: {object: BMCSettings/tag}
  - eventually: {object: BMCSettings/tag, exists: false}
  - holds: {api: {from: prod, verb: delete, kind: ServerMaintenance}}
