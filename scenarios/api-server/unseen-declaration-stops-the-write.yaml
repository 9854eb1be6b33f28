apiVersion: bmclab/v1
kind: Scenario
name: unseen-declaration-stops-the-write
description: A host that is declared unmanaged is not switched off, even while the cache does not show the declaration.
tags: [api-server, unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: UnmanagedServer}, hold: true}
  - name: declare
    apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: UnmanagedServer, metadata: {name: legacy}, spec: {bmcRef: {name: node}}}
  - host: {bmc: node, do: powerOn}
  - annotate: {object: Server/node-system-0, set: {look: again}}
  - never: {request: {op: Write}, since: declare, for: 3s}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Conflict}}
  - never: {request: {op: Write}, since: declare}
