apiVersion: bmclab/v1
kind: Scenario
name: restart-is-never-repeated
description: A restart that someone asks for is sent once, even if the operator dies before it has the reply.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: restart
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: graceful-restart-server}}
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, status: True}}
  - holds: {request: {op: Power}, since: restart, count: 1}

  - name: crash
    fault: {name: slow, request: {op: Power}, holdReply: true}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: hard-restart-server}}
  - eventually: {request: {op: Power, applied: true}, since: crash}
  - instance: {name: prod, do: kill}
  - clear: slow
  - instance: {name: prod, do: start}
  - holds: {request: {op: Power}, since: crash, count: 1, for: 2s}
  - holds: {object: Server/node-system-0, condition: {type: OperationDone, reason: OutcomeUnknown, message: hard-restart-server}}

  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: dance}}
  - eventually: {objects: Event, match: {reason: UnsupportedOperation, type: Warning}, any: true}
  - holds: {object: Server/node-system-0, match: {metadata: {annotations: {metal.ironcore.dev/operation: null}}}}
