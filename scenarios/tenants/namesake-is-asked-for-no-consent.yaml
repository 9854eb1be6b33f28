apiVersion: bmclab/v1
kind: Scenario
name: namesake-is-asked-for-no-consent
description: A maintenance on a Server that a deleted claim had does not mark a new claim of that name, which has another Server.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}, {name: spare, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, match: {status: {state: Available}}}
  - patch: {object: Server/node-system-0, merge: {spec: {reclaimPolicy: Retain}}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: db}
      spec: {image: "os:1", power: On, serverRef: {name: node-system-0}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {settled: 1s}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: Server}, hold: true}
  - delete: {object: ServerClaim/default/db}
  - eventually: {object: ServerClaim/default/db, exists: false}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: db}
      spec: {image: "os:1", power: On, serverRef: {name: spare-system-0}}
  - eventually: {object: ServerClaim/default/db, match: {status: {conditions: [{type: Ready}]}}}
  - name: wanted
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}, policy: Enforced}
  - eventually: {api: {from: prod, verb: get, object: Server/node-system-0}, since: wanted}
  - name: the cache still shows the Server as the claim's
    never: &marked {object: ServerClaim/default/db, match: {metadata: {labels: {metal.ironcore.dev/maintenance-needed: "true"}}}}
  - clear: stale
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: InMaintenance}}}
  - name: the Server still names the claim that gave it up
    never: *marked
