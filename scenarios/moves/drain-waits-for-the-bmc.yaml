apiVersion: bmclab/v1
kind: Scenario
name: drain-waits-for-the-bmc
description: >-
  An owner acknowledges a request to drain only after the BMC has answered its request and its logout.
  It records that answer, and then sends nothing until the request is withdrawn.
tags: [sharding]
requires: [reference-behaviour, drain]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}, {name: idle, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault: {name: power, request: {op: Power}, holdReply: true, times: 1}
  - fault: {name: logout, request: {bmc: node, op: Logout}, hold: true, times: 1}
  - name: operation
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: force-on-server}}
  - eventually: {request: {op: Power}, since: operation}
  - annotate: {object: [BMC/node, BMC/idle], set: {metal.ironcore.dev/drain: first}}
  - eventually: {object: BMC/idle, match: &drained {metadata: {annotations: {metal.ironcore.dev/drained: first}}}}
  - never: {object: BMC/node, match: *drained, for: 1s}
  - clear: power
  - name: the request is not cut short
    eventually: {object: Server/node-system-0, condition: {type: OperationDone, reason: Accepted}, within: 10s}
  - eventually: {request: {bmc: node, op: Logout}}
  - name: the logout is awaited
    never: {object: BMC/node, match: *drained, for: 2s}
  - clear: logout
  - eventually: {object: BMC/node, match: *drained}
  - name: drained
    annotate: {object: Server/node-system-0, set: {example.com/wake: "1"}}
  - never: {request: {op: [Login, Read]}, since: drained, for: 2s}

  - name: withdrawn
    annotate: {object: BMC/node, set: {metal.ironcore.dev/drain: null}}
  - eventually: {request: {bmc: node, op: Login}, since: withdrawn}
  - name: an old answer is none to a new request
    annotate: {object: BMC/node, set: {metal.ironcore.dev/drain: second}}
  - eventually: {object: BMC/node, match: {metadata: {annotations: {metal.ironcore.dev/drained: second}}}, within: 10s}
