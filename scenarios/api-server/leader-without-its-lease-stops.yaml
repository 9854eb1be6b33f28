apiVersion: bmclab/v1
kind: Scenario
name: leader-without-its-lease-stops
description: A leader that cannot renew its lease exits, although its BMCs still answer, and the other replica goes on.
tags: [api-server, sharding]
requires: [reference-behaviour]

instances: [{name: prod, replicas: 2}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - instance: {name: prod, replica: leader, as: first, do: pause}
  - fault: {name: busy, api: {from: prod/first, kind: Lease}, status: 500}
  - instance: {name: prod, replica: first, do: resume}
  - eventually: {request: {from: prod/first, op: Logout}}
  - name: claim
    apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: On}}
  - eventually: {bmc: node, match: {power: On}}
  - never: {request: {from: prod/first}, since: claim}
