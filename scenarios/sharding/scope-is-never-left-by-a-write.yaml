apiVersion: bmclab/v1
kind: Scenario
name: scope-is-never-left-by-a-write
description: An instance makes no child that it could not see, and no change that would hide an object from it.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - name: prod
    expression: >-
      (object.kind != 'Server' || !has(object.spec.serverClaimRef)) &&
      (object.kind != 'ServerBootConfiguration' || object.metadata.name != 'node-system-1')
fleet: [{name: node, owner: prod, systems: 2}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: OutOfScope, message: cannot create}}
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {object: ServerClaim/default/web, condition: {type: Ready, reason: OutOfScope, message: cannot change}}
