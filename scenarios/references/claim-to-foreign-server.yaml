apiVersion: bmclab/v1
kind: Scenario
name: claim-to-foreign-server
description: A claim finds another instance's Server no more than a missing one, and binds it once both share a scope.
tags: [core, references]
requires: [ready-conditions]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet:
  - {name: rack, owner: prod}
  - {name: spare, owner: canary}

steps:
  - eventually: {object: Server/spare-system-0, condition: {type: Ready, reason: Available}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {serverRef: {name: spare-system-0}, image: "os:1", power: On}
  - eventually: &not-found
      object: ServerClaim/default/web
      match: {status: {phase: Unbound}}
      condition: {type: Ready, status: False, reason: NotFound, message: Server "spare-system-0" not found}
  - holds: {<<: *not-found, for: 2s}
  - never: {object: Server/spare-system-0, match: {spec: {serverClaimRef: {}}}}
  - name: heal
    label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/watch-filter: experimental}}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}
  - eventually: {request: {from: canary, bmc: spare, op: Power, applied: true}, since: heal}
  - never: {request: {from: prod, bmc: spare}}
  - name: a claim whose Server leaves is no longer Bound
    label: {object: Server/spare-system-0, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - eventually: *not-found
