apiVersion: bmclab/v1
kind: Scenario
name: claimed-server-comes-back-beside-a-double
description: A deleted Server is derived again and goes back to its claim, although another Server stands for the host.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - eventually: {object: ServerClaim/default/web, match: {status: {systemUUID: "${bmc.node.uuid}"}}}
  - name: double
    apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: Server, metadata: {name: double}, spec: {systemUUID: "${bmc.node.uuid}", bmcRef: {name: node}}}
  - eventually: {object: Server/double, condition: {type: Ready, reason: Conflict}}
  - save: {as: uid, object: Server/node-system-0, expr: object.metadata.uid}
  - delete: {object: Server/node-system-0}
  - eventually:
      object: Server/node-system-0
      expr: object.metadata.uid != '${saved.uid}'
      condition: {type: Ready, reason: Reserved}
      within: 15s
  - holds: {object: Server/double, condition: {type: Ready, reason: Conflict}}
  - never: {request: {op: Write}, since: double}
