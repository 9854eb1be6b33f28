apiVersion: bmclab/v1
kind: Scenario
name: unready-server-is-not-bound
description: A claim leaves a Server that does not meet a rule alone, also before the rule has tainted it.
tags: [readiness, api-server]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - fault: {name: slow, api: &finalizer {from: prod, verb: patch, kind: ServerReadinessRule}, hold: true}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerReadinessRule
      metadata: {name: burn}
      spec: {serverSelector: {}, enforcementMode: Continuous, taint: {key: untested}, conditions: [{type: BurntIn, requiredStatus: "True"}]}
  - eventually: {api: *finalizer}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - include: ../steps/claim.yaml
    with: {claim: web}
  - eventually: {object: ServerClaim/default/web, condition: {type: Ready}}
  - name: the taint is only due
    holds: {object: Server/node-system-0, match: {spec: {taints: null, serverClaimRef: null}}, for: 200ms}
  - clear: slow
  - eventually: {object: Server/node-system-0, match: {spec: {taints: [{key: untested, effect: NoBind}]}}}
  - patch:
      object: Server/node-system-0
      merge: {status: {conditions: [{type: BurntIn, status: "True", reason: Done, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]}}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}
