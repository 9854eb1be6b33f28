apiVersion: bmclab/v1
kind: Scenario
name: edit-during-a-pass-wins
description: A Server that is edited while the operator is about to act on it gets neither the binding nor the shutdown.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: bind
    fault: {name: slow, api: {from: prod, verb: patch, object: Server/node-system-0}, hold: true, times: 1}
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {api: {verb: patch, object: Server/node-system-0}, since: bind}
  - patch: {object: Server/node-system-0, merge: {spec: {unclaimable: true}}}
  - clear: slow
  - eventually: {api: {verb: patch, object: Server/node-system-0, status: [200, 409]}, since: bind}
  - eventually: {object: ServerClaim/default/web, condition: {type: Ready}}
  - never: {object: Server/node-system-0, match: {spec: {serverClaimRef: {}}}}
  - eventually:
      object: Server/node-system-0
      expr: object.status.conditions.exists(c, c.type == 'Ready' && c.observedGeneration == object.metadata.generation)

  - name: read
    fault: {name: read, request: {op: Read, path: /redfish/v1/Systems/1}, hold: true}
  - host: {bmc: node, do: powerOn}
  - label: {object: Server/node-system-0, set: {pass: another}}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: read}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: ignore}}
  - clear: read
  - never: {request: {op: Write}, since: read, for: 3s}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: null}}
  - eventually: {bmc: node, match: {power: Off}}
