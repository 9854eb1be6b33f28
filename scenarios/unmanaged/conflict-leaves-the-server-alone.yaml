apiVersion: bmclab/v1
kind: Scenario
name: conflict-leaves-the-server-alone
description: When both kinds name one system, both show Conflict and the host keeps its power until someone adopts it.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: declare
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: UnmanagedServer
      metadata: {name: node}
      spec: {bmcRef: {name: node}}
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, reason: Conflict}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Conflict}}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - never: {request: {op: Write}, since: declare, for: 2s}
  - name: out of sight is no adoption
    label: {object: UnmanagedServer/node, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Conflict, message: to adopt the host}}
  - delete: {object: UnmanagedServer/node}
  - never: {request: {op: Write}, since: declare, for: 1s}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/unmanaged-by: null}}
  - eventually: {bmc: node, match: {power: Off}}
