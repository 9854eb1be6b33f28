apiVersion: bmclab/v1
kind: Scenario
name: maintenance-boots-its-own-image
description: A maintenance's host boots from the network once the ignition is there and the maintenance's own configuration is Ready.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: start
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerBootConfiguration
      metadata: {name: repair}
      spec: {serverRef: &server {name: node-system-0}, image: "theirs:1"}
  - eventually: {object: ServerBootConfiguration/default/repair, condition: {type: Ready, reason: Prepared}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec:
        serverRef: *server
        serverPower: On
        serverBootConfigurationTemplate:
          name: rescue
          spec: {serverRef: {name: another}, image: "rescue:1", ignitionSecretRef: {name: ignition}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Maintenance}}}
  - name: the configuration that is Ready is somebody else's
    never: {request: {op: Write}, since: start, for: 1s}
  - eventually: {object: ServerMaintenance/default/repair, condition: {type: Ready, reason: NotFound, message: Secret "ignition"}}
  - delete: {object: ServerBootConfiguration/default/repair}
  - patch: {object: ServerMaintenance/default/repair, merge: {spec: {serverPower: Off}}}
  - eventually:
      object: ServerMaintenance/default/repair
      expr: object.status.conditions[0].observedGeneration == object.metadata.generation
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: ignition}}
  - eventually:
      object: ServerBootConfiguration/default/repair
      match: {spec: {serverRef: *server, image: "rescue:1", ignitionSecretRef: {name: ignition}}}
      condition: {type: Ready, reason: Prepared}
  - eventually:
      object: Server/node-system-0
      match: {spec: {maintenanceBootConfigurationRef: {namespace: default, name: repair}}}
      condition: {type: Ready, reason: InMaintenance}

  - patch: {object: ServerBootConfiguration/default/repair, merge: {status: {state: Error}}}
  - eventually:
      object: ServerMaintenance/default/repair
      match: {status: {state: Failed}}
      condition: {type: Ready, reason: BootConfigurationFailed}
  - patch: {object: ServerMaintenance/default/repair, merge: {spec: {serverPower: On}}}
  - eventually: {object: ServerMaintenance/default/repair, condition: {type: Ready, current: true}}
  - never: {request: {op: Write}, since: start, for: 2s}
  - patch: {object: ServerBootConfiguration/default/repair, merge: {status: {state: Ready}}}
  - eventually: {object: Server/node-system-0, match: {status: {powerState: On}}, condition: {type: Ready, reason: InMaintenance}}
  - holds: {request: {op: SetBoot}, since: start, count: 1}

  - name: this one has no finalizer, so it could vanish while it held the Server
    apply: &ignored
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: ignored, annotations: {metal.ironcore.dev/operation: ignore}}
      spec: {serverRef: *server}
  - delete: {object: ServerMaintenance/default/repair}
  - eventually: {object: ServerMaintenance/default/repair, exists: false}
  - holds: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: null, maintenanceBootConfigurationRef: null}}}
  - holds: {api: {from: prod, verb: delete, object: ServerBootConfiguration/default/repair}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply: {<<: *ignored, metadata: {name: later}}
  - eventually: {object: ServerMaintenance/default/later, condition: {type: Ready}}
  - holds: {object: ServerMaintenance/default/later, condition: {type: Ready, reason: Queued}}
  - delete: {object: ServerMaintenance/default/ignored}
  - eventually: {object: ServerMaintenance/default/later, match: {status: {state: InMaintenance}}}
