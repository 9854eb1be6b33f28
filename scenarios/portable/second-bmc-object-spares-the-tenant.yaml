apiVersion: bmclab/v1
kind: Scenario
name: second-bmc-object-spares-the-tenant
description: A second BMC object for the address of a claimed host does not send that host to discovery.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - eventually: {settled: 1s}
  - name: slip
    include: ../steps/enroll.yaml
    with: {bmc: node, as: node-again}
  - eventually: {object: BMC/node-again, expr: has(object.status.state)}
  - eventually: {settled: 3s}
  - never: {request: {op: Write}, since: slip}
