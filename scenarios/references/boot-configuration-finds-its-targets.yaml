apiVersion: bmclab/v1
kind: Scenario
name: boot-configuration-finds-its-targets
description: A boot configuration says which of its Server and its ignition is out of sight, and notices when each appears.
tags: [references]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      - {apiVersion: v1, kind: Secret, metadata: {name: ignition, labels: &foreign {metal.ironcore.dev/watch-filter: elsewhere}}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: Server
        metadata: {name: far, labels: *foreign}
        spec: {systemUUID: 00000000-0000-4000-8000-000000000001}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerBootConfiguration
        metadata: {name: rescue}
        spec: {serverRef: {name: far}, image: "os:1", ignitionSecretRef: {name: ignition}}
  - eventually:
      object: ServerBootConfiguration/default/rescue
      match: {status: {state: Ready}}
      condition: {type: Ready, reason: NotFound, message: Server "far"}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - label: {object: Server/far, set: {metal.ironcore.dev/watch-filter: null}}
  - eventually: {object: ServerBootConfiguration/default/rescue, condition: {type: Ready, reason: NotFound, message: Secret "ignition"}}
  - eventually: {object: Server/far, condition: {type: Ready, reason: InvalidAccess, message: neither bmcRef nor bmc}}
  - label: {object: Secret/default/ignition, set: {metal.ironcore.dev/watch-filter: null}}
  - eventually: {object: ServerBootConfiguration/default/rescue, condition: {type: Ready, status: True, reason: Prepared}}
