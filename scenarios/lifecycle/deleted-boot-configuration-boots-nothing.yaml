apiVersion: bmclab/v1
kind: Scenario
name: deleted-boot-configuration-boots-nothing
description: No host is switched on for a boot configuration that is gone, although the cache still shows it as Ready. It would never be discovered.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]
faults: [{name: slow, request: {op: SetBoot}, holdReply: true, times: 1}]

steps:
  - eventually: {request: {op: SetBoot}}
  - eventually: {object: ServerBootConfiguration/default/node-system-0, condition: {type: Ready, status: True}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: ServerBootConfiguration}, hold: true}
  - delete: {object: ServerBootConfiguration/default/node-system-0}
  - clear: slow
  - eventually: {object: Server/node-system-0, match: {spec: {power: On}}}
  - never: {request: {op: Power}, for: 2s}
  - clear: stale
  - eventually: {object: Server/node-system-0, match: {status: {state: Available}}}
