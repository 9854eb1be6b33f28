apiVersion: bmclab/v1
kind: Scenario
name: deleted-bmc-stays-ignored
description: An ignored BMC holds back a write to its host. Deleting the BMC does not let that write through.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: ignored
    patch: {object: BMC/node, merge: {metadata: {finalizers: [example.com/keep], annotations: {metal.ironcore.dev/operation: ignore}}}}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Ignored}}
  - name: deleted
    delete: {object: BMC/node}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: deleted}
  - never: {request: {op: Power}, since: ignored, for: 2s}
