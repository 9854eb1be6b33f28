apiVersion: bmclab/v1
kind: Scenario
name: lost-status-is-no-rediscovery
description: A claimed server whose status is lost, as in a restore from backup, returns to Reserved untouched.
tags: [lifecycle, portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - instance: {name: prod, do: stop}
  - holds: {bmc: node, match: {sessions: 0}}
  - name: restore
    patch: {object: Server/node-system-0, merge: {status: null}}
  - holds: {object: Server/node-system-0, match: {status: {state: null}}}
  - instance: {name: prod, do: start}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On}}}
  - never: {request: {op: Write}, since: restore}
  - never: {object: Server/node-system-0, match: {status: {state: Initial}}, since: restore}
