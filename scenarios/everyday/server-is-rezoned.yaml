apiVersion: bmclab/v1
kind: Scenario
name: server-is-rezoned
description: A server is cabled into another network and moved to that zone's instance, which takes it over without a reboot.
tags: [everyday, sharding]
requires: [reference-behaviour]

instances:
  - {name: east, networks: [az-a]}
  - {name: west, networks: [az-b], watchFilter: west}
fleet: [{name: node, owner: east, network: az-a}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: cabled
    hardware: {bmc: node, network: az-b}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: ConnectionFailed}, within: 1m}
  - move: {object: Server/node-system-0, to: west}
  - eventually: {request: {from: west, network: az-b, op: Read, status: 200}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - never: {request: {from: east, network: az-b, applied: true}}
  - never: {request: {op: Write}, since: cabled, for: 2s}
