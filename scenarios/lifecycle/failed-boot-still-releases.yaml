apiVersion: bmclab/v1
kind: Scenario
name: failed-boot-still-releases
description: Deleting a claim releases its Server even if the boot service has failed it.
tags: [lifecycle]
requires: [ready-conditions]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - eventually: {object: ServerBootConfiguration/default/web, condition: {type: Ready, reason: Prepared}}
  - name: fail
    patch: {object: ServerBootConfiguration/default/web, merge: {status: {state: Error}}}
  - eventually: {object: ServerBootConfiguration/default/web, condition: {type: Ready, reason: BootConfigurationFailed}, since: fail}
  - delete: {object: ServerClaim/default/web}
  - eventually: {object: Server/node-system-0, match: {spec: {serverClaimRef: null}}, condition: {type: Ready, reason: Available}}
