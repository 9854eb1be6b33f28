apiVersion: bmclab/v1
kind: Scenario
name: passes
instances: [{name: prod}]
fleet: [{name: node, owner: prod}]
steps:
  - eventually: {object: Server/node-system-0, match: {status: {state: Available}}}
---
apiVersion: bmclab/v1
kind: Scenario
name: fails-a-step
instances: [{name: prod}]
fleet: [{name: node, owner: prod}]
steps:
  - eventually: {object: Server/node-system-0, exists: true}
  - holds: {object: BMC/node, exists: false}
---
apiVersion: bmclab/v1
kind: Scenario
name: fails-an-invariant
instances: [{name: prod, args: [--unknown]}]
fleet: [{name: node, owner: prod}]
steps:
  - eventually: {object: Server/node-system-0, exists: true}
---
apiVersion: bmclab/v1
kind: Scenario
name: doubts
instances: [{name: prod}]
fleet: [{name: node, owner: prod}]
faults: [{name: idle, request: {op: Update}, status: 503}]
steps:
  - eventually: {object: Server/node-system-0, exists: true}
