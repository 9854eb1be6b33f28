apiVersion: bmclab/v1
kind: Scenario
name: crash-loses-no-password
description: Killed once the BMC has taken a rotated password, the operator ends with that account's password in a BMCSecret.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/add-user.yaml
    with: {user: robot, bmc: node}
  - eventually: {object: BMCUser/robot, match: {status: {effectiveBMCSecretRef: {}}}}
  - eventually: {settled: 1s}
  - name: rotate
    fault: {name: reply, request: {op: WriteAccount}, holdReply: true, times: 1}
  - annotate: {object: BMCUser/robot, set: {metal.ironcore.dev/operation: rotate-credentials}}
  - eventually: {request: {op: WriteAccount, applied: true}, since: rotate}
  - instance: {name: prod, do: kill}
  - clear: reply
  - instance: {name: prod, do: start}
  - eventually: {settled: 2s}
