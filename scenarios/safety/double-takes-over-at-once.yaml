apiVersion: bmclab/v1
kind: Scenario
name: double-takes-over-at-once
description: When a BMC is deleted, one that reaches the same machine at a second address takes over, and does not wait for its resync.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}, {name: far, enroll: none}]
faults:
  - name: second-address
    request: {bmc: far, op: Read, path: /redfish/v1/Systems/1}
    merge: {UUID: "${bmc.node.uuid}"}

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - {include: ../steps/enroll.yaml, with: {bmc: far, as: far}}
  - eventually: {object: BMC/far, condition: {type: Ready, reason: Conflict}}
  - name: whatever else could wake it has passed
    holds: {object: BMC/far, condition: {type: Ready, reason: Conflict}, for: 1s}
  - delete: {object: BMC/node}
  - eventually: {object: BMC/far, condition: {type: Ready, status: True}, within: 15s}
  - eventually: {objects: Server, match: {spec: {bmcRef: {name: far}}}, count: 1, within: 15s}
  - never: {objects: Server, count: {min: 2}}
