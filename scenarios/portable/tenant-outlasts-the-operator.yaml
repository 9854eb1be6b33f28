apiVersion: bmclab/v1
kind: Scenario
name: tenant-outlasts-the-operator
description: A host that serves a claim gets no write when the operator is killed and started again.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - eventually: {settled: 1s}
  - name: crash
    instance: {name: prod, do: kill}
  - instance: {name: prod, do: start}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: crash}
  - eventually: {settled: 2500ms}
  - never: {request: {op: Write}, since: crash}
