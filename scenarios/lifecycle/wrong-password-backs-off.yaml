apiVersion: bmclab/v1
kind: Scenario
name: wrong-password-backs-off
description: A wrong password is tried once and reported, and the right one heals it at once.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - patch: {object: BMCSecret/node, merge: {data: {password: null}, stringData: {password: not-this-one}}}
  - fault: {name: echo, request: {op: Login}, status: 401, body: '{"error": {"message": "not-this-one is wrong"}}', times: 1}
  - name: start
    instance: {name: prod, do: start}
  - eventually: {object: BMC/node, match: {status: {state: Error}}, condition: {type: Ready, reason: AuthenticationFailed}}
  - eventually: {object: BMC/node, condition: {type: Ready, message: "*** is wrong"}, since: start}
  - holds: {request: {status: 401}, count: 1, for: 2s}
  - patch: {object: BMCSecret/node, merge: {stringData: {password: "${bmc.node.password}"}}}
  - eventually: {request: {op: Login, status: 201}, within: 10s}
  - eventually: {object: Server/node-system-0, match: {status: {state: Available}}}
  - name: the session of the old password does not stay open
    patch: {object: BMCSecret/node, merge: {stringData: {password: nor-this-one}}}
  - eventually: {bmc: node, match: {sessions: 0}}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: AuthenticationFailed}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: WaitingForBMC}}
