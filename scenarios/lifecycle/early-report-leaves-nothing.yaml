apiVersion: bmclab/v1
kind: Scenario
name: early-report-leaves-nothing
description: A host that someone else starts, and that reports before its Server names the boot configuration, does not keep that configuration.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]
faults: [{name: slow, request: {op: SetBoot}, hold: true}]

steps:
  - eventually: {request: {op: SetBoot, applied: false}}
  - fault: {name: refused, api: &naming {from: prod, verb: patch, kind: Server}, status: 500}
  - clear: slow
  - eventually: {object: ServerBootConfiguration/default/node-system-0, match: {status: {state: Ready}}}
  - eventually: {api: {<<: *naming, status: 500}}
  - host: {bmc: node, do: powerOn}
  - eventually: {object: Server/node-system-0, match: {spec: {bootConfigurationRef: null}, status: {state: Available}}}
  - clear: refused
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {objects: ServerBootConfiguration, count: 0, within: 5s}
