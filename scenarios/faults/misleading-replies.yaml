apiVersion: bmclab/v1
kind: Scenario
name: misleading-replies
description: Writes that take effect but get an error, and reads that are cut off, lead to no second binding and no second power-on.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: rack, count: 2, owner: prod, labels: {slot: "${index}"}}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - name: claim
    fault: {name: bound, api: {from: prod, verb: patch, kind: Server, subresource: ""}, status: 500, applied: true, times: 1}
  - fault: {name: halved, api: {from: prod, verb: get, kind: Server}, truncate: true, times: 1}
  - fault: {name: switched, request: {op: Power}, when: {power: Off}, status: 500, applied: true}
  - fault: {name: cut, request: {op: Read, path: /redfish/v1/Systems/1}, when: {stage: network}, truncate: true, times: 2}
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - save: {as: server, object: ServerClaim/default/web, expr: object.spec.serverRef.name}
  - save: {as: bmc, object: "Server/${saved.server}", expr: object.spec.bmcRef.name}
  - eventually: {object: "Server/${saved.server}", condition: {type: Ready, reason: Reserved, current: true}}
  - holds: {bmc: "${saved.bmc}", match: {bootedFrom: network}}
  - holds: {sequence: [{api: {verb: patch, status: 500}}, {request: {op: SetBoot}}, {request: {op: Power, status: 500}}], since: claim}
  - holds: {request: {op: Power}, count: 1, since: claim, for: 2s}
  - holds: {objects: Server, selector: "slot in (0,1)", match: {status: {state: Available}}, count: 1}
