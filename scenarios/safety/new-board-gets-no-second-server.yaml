apiVersion: bmclab/v1
kind: Scenario
name: new-board-gets-no-second-server
description: A Server that you named keeps its place when one of several boards is replaced, and accepts no system that another Server has.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--server-resync-interval=500ms]}]
fleet: [{name: node, owner: prod, systems: 2}, {name: other, owner: prod}]

steps:
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: Server, metadata: {name: mine}, spec: {systemUUID: "${bmc.node.uuid}", bmcRef: {name: node}}}
  - instance: {name: prod, do: start}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 3}
  - hardware: {bmc: node, system: 0, do: replaceBoard}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: UnknownSystem, message: annotate BMC "node"}}
  - eventually: {object: BMC/node, match: {status: {machine: {systemUUIDs: ["${bmc.node.uuid}"]}}}}
  - never: {objects: Server, count: {min: 4}, for: 700ms}

  - save: {as: old, object: Server/mine, expr: object.spec.systemUUID}
  - fault: {name: crossed, request: {bmc: node, op: Read, path: /redfish/v1/Systems/1}, merge: {UUID: "${bmc.other.uuid}"}}
  - name: crossed
    annotate: {object: Server/mine, set: {metal.ironcore.dev/operation: accept-replacement}}
  - eventually: {object: Server/mine, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.reason != 'UnknownSystem')"}
  - holds: {object: Server/mine, match: {spec: {systemUUID: "${saved.old}"}}}
  - clear: crossed
  - eventually: {object: Server/mine, match: {spec: {systemUUID: "${bmc.node.uuid}"}}, condition: {type: Ready, reason: Available}}
