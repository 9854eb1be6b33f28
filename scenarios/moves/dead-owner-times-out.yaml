apiVersion: bmclab/v1
kind: Scenario
name: dead-owner-times-out
description: A move from a dead owner times out and leaves no trace. With force it goes on, and the tenant notices nothing.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: dead
    instance: {name: prod, do: kill}
  - refused: {move: {object: BMC/node, to: canary, allowBusy: true, within: 1s}, message: did not acknowledge BMC/node within 1s}
  - holds: {object: BMC/node, match: {metadata: {labels: null, annotations: null}}}
  - never: {request: {from: canary}}

  - move: {object: BMC/node, to: canary, allowBusy: true, within: 1s, force: true}
  - eventually: {request: {from: canary, path: /redfish/v1/Systems/*}}
  # `dead` begins while prod still polls, so its requests count from its return.
  - name: back
    instance: {name: prod, do: start}
  - never: {request: {from: prod, op: [Login, Read]}, since: back, for: 1s}
  - never: {request: {op: Write}, since: dead}
  - never: {object: ServerClaim/default/web, match: {status: {phase: Unbound}}, since: dead}
