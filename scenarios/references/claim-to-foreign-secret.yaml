apiVersion: bmclab/v1
kind: Scenario
name: claim-to-foreign-secret
description: A claim takes no server while its power is invalid or its ignition Secret is another instance's.
tags: [references]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply:
      - apiVersion: v1
        kind: Secret
        metadata: {name: ignition, labels: {metal.ironcore.dev/watch-filter: experimental}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web}
        spec: {image: "os:1", power: "on", ignitionSecretRef: {name: ignition}}
  - eventually: {object: ServerClaim/default/web, condition: {type: Ready, reason: InvalidSpec}}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: On}}}
  - eventually: {object: ServerClaim/default/web, condition: {type: Ready, reason: NotFound, message: Secret "ignition" not found}}
  - never: {object: Server/node-system-0, match: {spec: {serverClaimRef: {}}}, for: 1s}
  - label: {object: Secret/default/ignition, set: {metal.ironcore.dev/watch-filter: null}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}

  - name: losing the Secret takes nothing away
    delete: {object: Secret/default/ignition}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}, condition: {type: Ready, reason: NotFound}}
  - holds: {bmc: node, match: {power: On}, for: 1s}
