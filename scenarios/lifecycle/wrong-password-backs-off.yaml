apiVersion: bmclab/v1
kind: Scenario
name: wrong-password-backs-off
description: A wrong password is tried once and reported, and the right one heals it at once.
tags: [lifecycle]

instances: [{name: prod, started: false}]
fleet: [{name: node, owner: prod}]

steps:
  - patch: {object: BMCSecret/node, merge: {data: {password: null}, stringData: {password: wrong}}}
  - instance: {name: prod, do: start}
  - eventually: {object: BMC/node, match: {status: {state: Error}}, condition: {type: Ready, reason: AuthenticationFailed}}
  - holds: {request: {status: 401}, count: 1, for: 2s}
  - patch: {object: BMCSecret/node, merge: {stringData: {password: "${bmc.node.password}"}}}
  - eventually: {request: {op: Login, status: 201}, within: 10s}
  - eventually: {object: Server/node-system-0, match: {status: {state: Available}}}
