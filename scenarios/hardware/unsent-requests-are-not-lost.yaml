apiVersion: bmclab/v1
kind: Scenario
name: unsent-requests-are-not-lost
description: An operation whose BMC fails before the request is sent does not end as OutcomeUnknown, but is sent later, once.
tags: [hardware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: restart
    fault: {name: spending, api: &patch {from: prod, verb: patch, object: Server/node-system-0}, hold: true}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: hard-restart-server}}
  - eventually: {api: *patch, since: restart}
  - fault: {name: away, request: {op: Read, path: /redfish/v1/Systems/1}, drop: true}
  - clear: spending
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: ConnectionFailed}}
  - holds: {object: Server/node-system-0, condition: {type: OperationDone, status: False, reason: NotSent}}
  - clear: away
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, reason: Accepted}}
  - holds: {request: {op: Power}, since: restart, count: 1}
