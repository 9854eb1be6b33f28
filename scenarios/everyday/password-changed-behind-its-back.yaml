apiVersion: bmclab/v1
kind: Scenario
name: password-changed-behind-its-back
description: A password that someone changes on the BMC is reported, locks no account, and is put right in the BMCSecret.
tags: [everyday, accounts]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: supermicro}]  # three bad logins lock its account

steps:
  - include: ../steps/reserve-node.yaml
  - name: changed
    hardware: {bmc: node, password: Other-one-7}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: AuthenticationFailed}}
  - holds: {request: {op: Login}, count: 1, since: changed, for: 5s}
  - patch: {object: BMCSecret/node, merge: {data: {password: null}, stringData: {password: "${bmc.node.password}"}}}
  - eventually: {object: BMC/node, condition: {type: Ready, status: True}, within: 10s}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - never: {request: {op: Write}, since: changed}
