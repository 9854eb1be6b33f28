apiVersion: bmclab/v1
kind: Scenario
name: board-swap
description: A host with a new board is left alone under its old Server, and is discovered afresh once that is deleted.
tags: [everyday, lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - save: {as: old, object: Server/node-system-0, expr: object.spec.systemUUID}
  - name: swap
    hardware: {bmc: node, do: replaceBoard}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: UnknownSystem}}
  - holds: {object: Server/node-system-0, match: {spec: {systemUUID: "${saved.old}"}}, for: 2s}
  - never: {request: {op: Write}, since: swap}

  - name: retired
    delete: {object: Server/node-system-0}
  - eventually: {object: Server/node-system-0, match: {spec: {systemUUID: "${bmc.node.uuid}"}, status: {state: Available}}}
  - holds: {sequence: [{request: {op: SetBoot}}, {request: {op: Power}}], since: retired}
