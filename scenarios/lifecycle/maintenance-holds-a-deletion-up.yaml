apiVersion: bmclab/v1
kind: Scenario
name: maintenance-holds-a-deletion-up
description: A Server in maintenance is deleted once that ends or its BMC is gone. It takes no other Server's settings along.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, count: 2, owner: prod}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - name: freeze
    fault: {name: frozen, request: {op: Read, path: /redfish/v1/Systems/1}, hold: true}
  - apply:
      - &maintenance
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {name: first}
        spec: {serverRef: {name: node-0-system-0}}
      - {<<: *maintenance, metadata: {name: second}, spec: {serverRef: {name: node-1-system-0}}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: theirs}
        spec: {serverRef: {name: another}, version: "1"}
  - eventually: {objects: ServerMaintenance, condition: {type: Ready}, count: 2}
  - name: neither Server has entered Maintenance yet
    never: {objects: ServerMaintenance, match: {status: {state: InMaintenance}}, any: true}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: freeze}
  - clear: frozen
  - eventually: {objects: ServerMaintenance, match: {status: {state: InMaintenance}}, count: 2}
  - patch: {object: Server/node-0-system-0, merge: {spec: {biosSettingsRef: {name: theirs}}}}
  - name: delete
    delete: {object: [Server/node-0-system-0, Server/node-1-system-0]}
  - holds: {objects: Server, expr: has(object.metadata.deletionTimestamp), count: 2, for: 1500ms}
  - name: a BMC that fails is not gone
    fault: {name: failing, request: {bmc: node-1, op: Read, path: /redfish/v1/Systems/1}, status: 500}
  - label: {object: Server/node-1-system-0, set: {pass: another}}
  - eventually: {request: {status: 500}}
  - holds: {object: Server/node-1-system-0, expr: has(object.metadata.deletionTimestamp), for: 300ms}
  - delete: {object: ServerMaintenance/default/first}
  - eventually: {object: Server/node-0-system-0, exists: false, since: delete}
  - holds: {object: BIOSSettings/theirs, match: {metadata: {deletionTimestamp: null}}}
  - delete: {object: BMC/node-1}
  - eventually: {object: Server/node-1-system-0, exists: false}
  - delete: {object: ServerMaintenance/default/second}
  - eventually: {objects: ServerMaintenance, count: 0}
