apiVersion: bmclab/v1
kind: Scenario
name: subscriptions-follow-the-owner
description: A new owner replaces the old one's event subscriptions, and deleting the BMC removes them.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - {name: prod, args: [--event-url=http://192.0.2.1:10001, --event-port=0]}
  - {name: canary, watchFilter: experimental, args: [--event-url=http://192.0.2.2:10001, --event-port=0]}
fleet: [{name: node, owner: prod, enroll: unmanaged, quirks: duplicate-subscription}]

steps:
  - eventually: {object: BMC/node, condition: {type: Subscribed, status: True}}
  - name: restart
    instance: {name: prod, do: restart}
  - eventually: {request: {op: Read, path: /redfish/v1/EventService/Subscriptions/*}, since: restart, count: {min: 2}}
  - holds: {request: {op: Write}, count: 2, for: 1s}

  - move: {object: BMC/node, to: canary}
  - eventually: {request: {from: canary, op: Subscribe, method: POST, applied: true}, count: 2}
  - holds: {request: {from: canary, op: Subscribe, method: DELETE, applied: true}, count: 2}
  - delete: {object: BMC/node}
  - eventually: {object: BMC/node, exists: false}
  - holds: {request: {from: canary, op: Subscribe, method: DELETE, applied: true}, count: 4}
