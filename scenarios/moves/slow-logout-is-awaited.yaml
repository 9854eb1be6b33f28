apiVersion: bmclab/v1
kind: Scenario
name: slow-logout-is-awaited
description: A logout from a slow BMC gets as long as any other request, so the new owner's session never meets the old one's.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - fault: {name: slow, request: {from: prod, op: Logout}, delay: 10s}
  - move: {object: BMC/node, to: canary, allowBusy: true}
  - eventually: {request: {from: canary, op: Login, applied: true}}
  - name: one session at a time
    never: {bmc: node, match: {sessions: 2}}
