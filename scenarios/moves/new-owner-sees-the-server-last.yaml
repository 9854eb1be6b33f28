apiVersion: bmclab/v1
kind: Scenario
name: new-owner-sees-the-server-last
description: A new owner whose cache has a claim and a maintenance, but not yet their Server, takes that from neither.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod, enroll: endpoint}]

steps:
  - include: ../steps/reserve-node.yaml
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: fix}
      spec: {serverRef: {name: node-system-0}, policy: Enforced, serverPower: On}
  - eventually: {object: ServerMaintenance/default/fix, match: {status: {state: InMaintenance}}}
  - fault: {name: stale, api: {from: canary, verb: watch, kind: Server}, hold: true}
  - name: move
    move: {object: Endpoint/node, to: canary, allowBusy: true}
  - eventually: {request: {from: canary, op: Read}}
  - never: {object: ServerClaim/default/web, match: {status: {phase: Unbound}}, since: move, for: 2s}
  - never: {object: ServerMaintenance/default/fix, match: {status: {state: Pending}}, since: move}
  - clear: stale
  - delete: {object: ServerMaintenance/default/fix}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - never: {request: {op: [Power, SetBoot]}, since: move}
