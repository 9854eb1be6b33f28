apiVersion: bmclab/v1
kind: Scenario
name: objects-of-other-controllers
description: An object that another controller has made is used, but never taken for the operator's own.
tags: [references]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1", firmwareVersion: "7", labels: {rack: r1}}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: Server
      metadata: &theirs
        name: theirs
        ownerReferences: [{apiVersion: example.com/v1, kind: Rack, name: r1, uid: 0a1b2c3d-0000-4000-8000-000000000000, controller: true}]
      spec: {systemUUID: "${bmc.node.uuid}", bmcRef: {name: node}}
  - instance: {name: prod, do: start}
  - eventually: {object: BMC/node, condition: {type: Ready, status: True}}
  - eventually: {object: Server/theirs, condition: {type: Ready, reason: Available}}
  - never: {object: Server/theirs, match: {metadata: {labels: {rack: r1}}}}

  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: *theirs
        spec: {serverRef: {name: theirs}, serverPower: Off}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: tag}
        spec:
          BMCRef: {name: node}
          version: "7"
          serverMaintenanceRefs: [{serverMaintenanceRef: &maintenance {namespace: default, name: theirs}}]
          settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "first"}'}
  - eventually: {object: BMCSettings/tag, match: {status: {state: Applied}}}
  - delete: {object: BMCSettings/tag}
  - eventually: {object: BMCSettings/tag, exists: false}
  - name: BMC settings keep the maintenance
    never: &ended {api: {verb: delete, kind: ServerMaintenance}}

  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {<<: *theirs, name: tune}
      spec: {serverRef: {name: theirs}, version: "2.1", serverMaintenanceRef: *maintenance}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: all}
      spec: {serverSelector: {}, biosSettingsTemplate: {version: "3"}}
  - eventually: {object: BIOSSettingsSet/all, match: {status: {fullyLabeledServers: 1}}}
  - holds: {object: BIOSSettings/tune, match: {spec: {version: "2.1"}}}
  - delete: {object: [BIOSSettingsSet/all, BIOSSettings/tune]}
  - eventually: {object: BIOSSettings/tune, exists: false}
  - name: so do BIOS settings
    never: *ended
