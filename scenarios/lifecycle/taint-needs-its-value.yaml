apiVersion: bmclab/v1
kind: Scenario
name: taint-needs-its-value
description: A toleration with another value does not get past a taint. Every NoBind taint must be tolerated, and no other.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - patch:
      object: Server/node-system-0
      merge: {spec: {taints: [{key: gpu, value: h100}, {key: team, value: a, effect: NoBind}, {key: drain, effect: Evict}]}}
  - name: claim
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: On, tolerations: [&gpu {key: gpu, operator: Exists}, {key: team, value: b}]}
  - never: {object: Server/node-system-0, match: {spec: {serverClaimRef: {}}}, for: 2s}
  - eventually: {object: ServerClaim/default/web, condition: {type: Ready, reason: WaitingForServer}}
  - patch: {object: ServerClaim/default/web, merge: {spec: {tolerations: [*gpu, {key: team, value: a, effect: NoBind}]}}}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}
  - name: what would keep a claim away takes nothing from one that is bound
    patch: {object: Server/node-system-0, merge: {spec: {unclaimable: true, taints: [{key: new}]}}}
  - patch: {object: ServerClaim/default/web, merge: {spec: {image: "os:2"}}}
  - eventually: {object: ServerClaim/default/web, expr: "object.status.conditions[0].observedGeneration == object.metadata.generation"}
  - holds: {object: ServerClaim/default/web, match: {status: {phase: Bound}}, condition: {type: Ready, reason: Bound}}
