apiVersion: bmclab/v1
kind: Scenario
name: claim-and-maintenance-of-one-name
description: A claim and a maintenance of one name want the same boot configuration. Neither boots, changes or deletes the other's.
tags: [references]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: node, owner: prod}
  - {name: late, owner: prod}
faults:
  - {name: away, request: {bmc: late, op: Read}, status: 503}

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply: &claim
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: Off, serverRef: &node {name: node-system-0}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - name: repair
    apply: &maintenance
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: web}
      spec: &rescue
        serverRef: *node
        policy: Enforced
        serverPower: On
        serverBootConfigurationTemplate: {name: rescue, spec: {serverRef: *node, image: "rescue:1"}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Maintenance}}}
  - eventually: {object: ServerMaintenance/default/web, condition: {type: Ready}}
  - never: {request: {op: Write}, since: repair, for: 1s}
  - never: {object: ServerBootConfiguration/default/web, match: {spec: {image: "rescue:1"}}}
  - eventually: {object: ServerMaintenance/default/web, condition: {type: Ready, reason: Conflict}}
  - delete: {object: ServerMaintenance/default/web}
  - eventually: {object: ServerMaintenance/default/web, exists: false}
  - never: {api: {verb: delete, object: ServerBootConfiguration/default/web}}

  - name: a maintenance's configuration is no sign that its namesake was ever bound
    apply: {<<: *maintenance, metadata: {name: db}, spec: {<<: *rescue, serverPower: Off}}
  - eventually: {object: ServerBootConfiguration/default/db, exists: true}
  - apply: {<<: *claim, metadata: {name: db}, spec: {image: "os:1", power: Off, serverRef: {name: late-system-0}}}
  - eventually: {object: ServerClaim/default/db, condition: {type: Ready, reason: NotFound}}
  - clear: away
  - eventually: {object: Server/late-system-0, match: {status: {state: Reserved}}}
  - holds: {api: {verb: create, object: ServerBootConfiguration/default/late-system-0}}
