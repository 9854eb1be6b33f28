apiVersion: bmclab/v1
kind: Scenario
name: stale-claim-switches-nothing-off
description: A host is not shut down for a claim that says Off only in the cache.
tags: [api-server, lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: Off}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: ServerClaim}, hold: true}
  - name: start
    patch: {object: ServerClaim/default/web, merge: {spec: {power: On}}}
  - host: {bmc: node, do: powerOn}
  - name: running
    annotate: {object: Server/node-system-0, set: {look: again}}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: running, count: {min: 2}}
  - never: {request: {op: Power}, since: start, for: 2s}
  - name: nor when the API server does not say
    fault: {name: unread, api: {from: prod, verb: get, kind: ServerClaim}, status: 500}
  - eventually: {api: {verb: get, kind: ServerClaim, status: 500}, count: {min: 2}}
  - never: {request: {op: Power}, since: start, for: 300ms}
  - clear: unread
  - clear: stale
  - eventually: {object: Server/node-system-0, match: {spec: {power: On}, status: {powerState: On}}}
  - never: {request: {op: Power}, since: start}
