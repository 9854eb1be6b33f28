apiVersion: bmclab/v1
kind: Scenario
name: claim-out-of-sight-destroys-nothing
description: A Server whose claim leaves the scope stays Reserved and running, until someone removes the reference.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: hide
    label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: NotFound}}
  - holds: {object: Server/node-system-0, match: {status: {state: Reserved}}, since: hide, for: 2500ms}
  - name: a claim that cannot be seen has approved nothing
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}, policy: OwnerApproval, serverPower: Off}
  - eventually: {object: ServerMaintenance/default/repair, condition: {type: Ready}}
  - holds: {object: ServerMaintenance/default/repair, condition: {type: Ready, reason: WaitingForApproval}}
  - delete: {object: ServerMaintenance/default/repair}
  - eventually: {objects: ServerMaintenance, count: 0}
  - never: {request: {op: Write}, since: hide}
  - patch: {object: Server/node-system-0, merge: {spec: {serverClaimRef: null, reclaimPolicy: Retain}}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Available, powerState: Off}}}
  - never: {object: Server/node-system-0, match: {status: {state: Released}}}
