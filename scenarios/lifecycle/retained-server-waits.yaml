apiVersion: bmclab/v1
kind: Scenario
name: retained-server-waits
description: With reclaimPolicy Retain, a server stays Released until someone removes its claim reference.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - patch: {object: Server/node-system-0, merge: {spec: {reclaimPolicy: Retain}}}
  - delete: {object: ServerClaim/default/web}
  - eventually: &released {object: Server/node-system-0, match: {status: {state: Released, powerState: Off}}}
  - holds: {<<: *released, for: 1s}
  - eventually: {objects: Event, match: {type: Normal, reason: Released}, any: true}
  - name: it is kept off meanwhile
    host: {bmc: node, do: powerOn}
  - label: {object: Server/node-system-0, set: {pass: another}}
  - eventually: {bmc: node, match: {power: Off}}
  - eventually: {<<: *released, condition: {type: Ready, status: False, reason: Released}}
  - patch: {object: Server/node-system-0, merge: {spec: {serverClaimRef: null}}}
  - eventually: {object: Server/node-system-0, match: {metadata: {annotations: null}, status: {state: Available}}}
