apiVersion: bmclab/v1
kind: Scenario
name: another-machine-at-the-address
description: A host with another UUID is not switched off, although it answers at the same URI.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: swap
    fault: {name: other, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {UUID: 00000000-0000-4000-8000-000000000001}}
  - host: {bmc: node, do: powerOn}
  - never: {request: {op: Write}, since: swap, for: 3s}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: UnknownSystem}}
  - clear: other
  - eventually: {bmc: node, match: {power: Off}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault: {name: removed, request: {op: Read, path: /redfish/v1/Systems/1}, status: 404}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: UnknownSystem}}
