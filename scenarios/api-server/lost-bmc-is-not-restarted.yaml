apiVersion: bmclab/v1
kind: Scenario
name: lost-bmc-is-not-restarted
description: A BMC that leaves the scope after its restart was recorded does not get that restart.
tags: [api-server, sharding]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - fault: {name: slow, api: {from: prod, verb: patch, object: BMC/node}, holdReply: true}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMC/node, match: {metadata: {annotations: {metal.ironcore.dev/operation: null}}}, condition: {type: Reset}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BMC}, hold: true}
  - name: lose
    label: {object: BMC/node, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - clear: slow
  - eventually: {api: {verb: get, object: BMC/node}, since: lose}
  - never: {request: {op: Write}, for: 500ms}
