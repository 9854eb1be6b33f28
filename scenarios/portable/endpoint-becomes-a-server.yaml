apiVersion: bmclab/v1
kind: Scenario
name: endpoint-becomes-a-server
description: An Endpoint that the MAC database knows ends as an Available Server, which goes when the Endpoint does.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: endpoint}]

steps:
  - eventually: {object: Server/node-system-0, match: {status: {state: Available, powerState: Off}}}
  - delete: {object: Endpoint/node}
  - eventually: {objects: Server, count: 0}
  - eventually: {objects: BMC, count: 0}
