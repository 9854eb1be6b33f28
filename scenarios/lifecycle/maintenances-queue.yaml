apiVersion: bmclab/v1
kind: Scenario
name: maintenances-queue
description: Maintenances hold an unclaimed server one at a time by priority, and it is discovered again after the last.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, watchFilter: a, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: one of another scope has no place in the queue
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: foreign}
      spec: {serverRef: {name: node-system-0}, priority: 99}
  - apply: &maintenance
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: first, labels: &scope {metal.ironcore.dev/watch-filter: a}}
      spec:
        serverRef: &server {name: node-system-0}
        serverPower: On
        serverBootConfigurationTemplate: {name: rescue, spec: {serverRef: *server, image: "rescue:1"}}
  - eventually: {object: ServerMaintenance/default/first, condition: {type: Ready}}
  - holds: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {name: first}}}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Maintenance, powerState: On}}}
  - holds: {object: ServerBootConfiguration/default/first, match: {spec: {image: "rescue:1"}}}
  - name: queue
    apply:
      - {<<: *maintenance, metadata: {name: low, labels: *scope}, spec: {serverRef: *server, priority: 1}}
      - {<<: *maintenance, metadata: {name: urgent, labels: *scope}, spec: {serverRef: *server, priority: 9}}
  - eventually: {objects: ServerMaintenance, condition: {type: Ready, reason: Queued}, count: 2}
  - eventually: {objects: Event, match: {type: Normal, reason: Queued}, any: true}
  - delete: {object: ServerMaintenance/default/first}
  - eventually: {object: ServerMaintenance/default/urgent, match: {status: {state: InMaintenance}}}
  - eventually: {object: ServerBootConfiguration/default/first, exists: false}
  - never: {object: ServerMaintenance/default/low, match: {status: {state: InMaintenance}}}
  - delete: {object: ServerMaintenance/default/urgent}
  - eventually: {object: ServerMaintenance/default/low, match: {status: {state: InMaintenance}}}
  - holds: {object: Server/node-system-0, match: {status: {state: Maintenance}}, since: queue}
  - name: last
    delete: {object: ServerMaintenance/default/low}
  - eventually: {object: Server/node-system-0, match: {status: {state: Discovery}}, since: last}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: off, on for a new report, and off again
    holds: {request: {op: Power}, since: last, count: 3}
