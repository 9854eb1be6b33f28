apiVersion: bmclab/v1
kind: Scenario
name: relabelling-hands-a-server-over
description: The old owner of a relabelled server logs out and falls silent, and the new one causes no power cycle.
tags: [sharding]
requires: [reference-behaviour]

grace: 2s
instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: move
    label:
      object: [BMCSecret/node, Server/node-system-0, BMC/node]
      set: {metal.ironcore.dev/watch-filter: experimental}
  - eventually: {request: {from: prod, op: Logout, applied: true}}
  - name: handed over
    eventually: {request: {from: canary, op: Read, path: /redfish/v1/Systems/*}}
  - never: {request: {from: prod}, since: handed over, for: 6500ms}
  - never: {request: {op: Write}, since: move}
  - holds: {object: Server/node-system-0, match: {status: {state: Available}}, since: move}
  - holds: {bmc: node, match: {sessions: 1}}
