apiVersion: bmclab/v1
kind: Scenario
name: unpinned-bmc-takes-no-write
description: A BMC that an earlier release enrolled has no pin. Its address leads to another machine, which gets no account meanwhile.
tags: [safety, api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - instance: {name: prod, do: stop}
  - patch: {object: BMC/node, merge: {status: {machine: null}}}
  - name: swap
    hardware: {bmc: node, do: replaceBoard}
  - {include: ../steps/add-user.yaml, with: {user: robot, bmc: node}}
  - name: the BMC's own pass cannot store what it finds
    fault: {name: slow, api: {from: prod, verb: update, object: BMC/node}, hold: true}
  - instance: {name: prod, do: start}
  - eventually: {object: BMCUser/robot, condition: {type: Ready}}
  - holds: {object: BMCUser/robot, condition: {type: Ready, reason: WaitingForBMC, message: which machine}}
  - clear: slow
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: UnknownSystem}}
  - never: {request: {op: Write}, since: swap}
