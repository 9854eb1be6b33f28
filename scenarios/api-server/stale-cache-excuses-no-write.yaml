apiVersion: bmclab/v1
kind: Scenario
name: stale-cache-excuses-no-write
description: An instance whose cache still shows a BMC that it has lost may go on reading it, but writes nothing, and lets go after a relist.
tags: [api-server, core]
requires: [reference-behaviour]
grace: 1s

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BMC}, hold: true}
  - name: lose
    label: {object: BMC/node, set: {metal.ironcore.dev/watch-filter: experimental}}
  - host: {bmc: node, do: powerOn}
  - name: it sees the host running, and asks whether it may switch it off
    eventually: {api: {from: prod, verb: get, object: BMC/node}, since: lose}
  - eventually: {request: {from: prod, op: Read}, since: lose, count: {min: 3}}
  - never: {request: {op: Write}, since: lose, for: 2s}
  - fault: {name: gone, api: {from: prod, verb: watch, kind: BMC}, expire: true}
  - clear: stale
  - eventually: {bmc: node, match: {sessions: 0, power: On}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: NotFound}}
