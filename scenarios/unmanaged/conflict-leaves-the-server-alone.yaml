apiVersion: bmclab/v1
kind: Scenario
name: conflict-leaves-the-server-alone
description: When both kinds name one system, both show Conflict and the host keeps its power.
tags: [unmanaged]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: On}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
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
