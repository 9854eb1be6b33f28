apiVersion: bmclab/v1
kind: Scenario
name: namesake-waits-out-a-stale-cache
description: A claim with the name of a deleted one is not Bound to that one's running host, although the cache still shows the Server as it was.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - apply: &claim
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: db}
      spec: {image: "os:1", power: On, serverRef: {name: node-system-0}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {settled: 1s}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: Server}, hold: true}
  - delete: {object: ServerClaim/default/db}
  - eventually: {object: ServerClaim/default/db, exists: false}
  - {name: again, apply: *claim}
  - eventually: {object: ServerClaim/default/db, match: {status: {conditions: [{type: Ready}]}}}
  - never: {object: ServerClaim/default/db, match: {status: {phase: Bound}}, since: again}
  - clear: stale
  - eventually: {object: ServerClaim/default/db, match: {status: {phase: Bound}}}
  - holds: {request: {op: Power, body: {ResetType: GracefulShutdown}}, since: again}
