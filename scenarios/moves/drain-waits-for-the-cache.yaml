apiVersion: bmclab/v1
kind: Scenario
name: drain-waits-for-the-cache
description: An owner that has read a request to drain from the API server does not acknowledge it while its other passes go by an older cache.
tags: [sharding]
requires: [reference-behaviour, drain]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BMC}, hold: true}
  - name: a write that the cache lacks makes it read the BMC object live
    fault: {name: renamed, request: {op: Read, path: /redfish/v1/Managers/BMC}, merge: {Model: other}}
  - eventually: {object: BMC/node, match: {status: {model: other}}}
  - name: asked
    annotate: {object: BMC/node, set: {metal.ironcore.dev/drain: now}}
  - eventually: {api: {from: prod, verb: get, object: BMC/node}, since: asked}
  - never: {object: BMC/node, match: &drained {metadata: {annotations: {metal.ironcore.dev/drained: now}}}, for: 2s}
  - clear: stale
  - eventually: {object: BMC/node, match: *drained}
