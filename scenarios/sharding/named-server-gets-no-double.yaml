apiVersion: bmclab/v1
kind: Scenario
name: named-server-gets-no-double
description: A BMC does not replace a Server of your own making that has only left the scope.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod, started: false}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: Server
      metadata: {name: mine}
      spec: {systemUUID: "${bmc.node.uuid}", bmcRef: {name: node}}
  - instance: {name: prod, do: start}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: Available}}
  - label: {object: Server/mine, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: Conflict, message: Server "mine"}}
  - never: {objects: Server, count: {min: 2}}
