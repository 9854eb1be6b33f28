apiVersion: bmclab/v1
kind: Scenario
name: boot-order-is-written-once
description: A Server's boot order and its light each reach the BMC in one write. If they are refused, a claim is served all the same.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=300ms]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: as it is
    patch:
      object: Server/node-system-0
      merge:
        spec:
          indicatorLED: Unknown
          bootOrder: [{name: second, priority: 2, device: Boot0002}, {name: first, priority: 1, device: Boot0001}]
  - eventually:
      object: Server/node-system-0
      expr: object.status.conditions.exists(c, c.type == 'Ready' && c.observedGeneration == object.metadata.generation)
  - never: {request: {op: Write}, since: as it is}
  - name: order
    patch:
      object: Server/node-system-0
      merge: {spec: {bootOrder: [{name: second, priority: 2, device: Boot0001}, {name: first, priority: 1, device: Boot0002}]}}
  - eventually: {request: {op: SetBoot, applied: true}, since: order}
  - holds: {request: {op: Write}, since: order, count: 1, for: 1s}
  - patch: {object: Server/node-system-0, merge: {spec: {indicatorLED: Lit}}}
  - eventually: {object: Server/node-system-0, match: {status: {indicatorLED: Lit}}}
  - holds: {request: {op: Write}, since: order, count: 2, for: 1s}

  - include: ../steps/reserve-node.yaml
  - patch: {object: Server/node-system-0, merge: {spec: {indicatorLED: Purple}}}
  - eventually: {object: Server/node-system-0, condition: {type: IndicatorLEDSet, status: False, message: answered 400}}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - eventually: {bmc: node, match: {power: Off}}
