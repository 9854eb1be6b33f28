apiVersion: bmclab/v1
kind: Scenario
name: expression-leaves-out-namespaces
description: A claim in a namespace that the expression leaves out binds nothing.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod, expression: "!(object.metadata.namespace in ['sandbox', 'kube-system'])"}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      - {apiVersion: v1, kind: Namespace, metadata: {name: sandbox}}
      - &claim
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: early, namespace: sandbox}
        spec: {image: "os:1", power: On}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply: {<<: *claim, metadata: {name: late}}
  - eventually: {object: Server/node-system-0, match: {spec: {serverClaimRef: {name: late}}}, condition: {type: Ready, reason: Reserved}}
  - never: {object: ServerClaim/sandbox/early, match: {status: {}}}
