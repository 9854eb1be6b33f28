apiVersion: bmclab/v1
kind: Scenario
name: tenant-outlasts-its-bmc-object
description: Deleting a BMC object and making it again does not disturb the host of a live claim.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: slip
    delete: {object: BMC/node}
  - eventually: {object: BMC/node, exists: false}
  - eventually: {object: Server/node-system-0, exists: false, since: slip}
  - include: ../steps/enroll.yaml
    with: {bmc: node, as: node}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On}}}
  - never: {request: {op: Write}, since: slip}
