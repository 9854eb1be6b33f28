apiVersion: bmclab/v1
kind: Scenario
name: wrong-password-locks-no-account
description: A password that is wrong for a while does not get the account locked, so the right one works at once.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: openbmc, quirks: sliding-lockout}]

steps:
  - eventually: {object: Server/node-system-0, match: {status: {state: Available}}}
  - name: changed
    hardware: {bmc: node, password: Other-one-7}
  - eventually: {request: {status: 401}, since: changed}
  - name: five bad logins lock it
    holds: {request: {status: 401}, since: changed, count: {max: 4}, for: 5s}
  - patch: {object: BMCSecret/node, merge: {data: null, stringData: {username: "${bmc.node.username}", password: "${bmc.node.password}"}}}
  - eventually: {settled: 2s}
