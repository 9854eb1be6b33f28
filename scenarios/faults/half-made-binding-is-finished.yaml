apiVersion: bmclab/v1
kind: Scenario
name: half-made-binding-is-finished
description: An instance that finds a Server already naming its claim, as after a crash, finishes that binding and makes no other.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, count: 2, owner: prod}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - instance: {name: prod, do: kill}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web, finalizers: [metal.ironcore.dev/serverclaim]}
      spec: {image: "os:1", power: On}
  - patch: {object: Server/node-1-system-0, merge: {spec: {serverClaimRef: {namespace: default, name: web}}}}
  - instance: {name: prod, do: start}
  - eventually: {object: ServerClaim/default/web, match: {spec: {serverRef: {name: node-1-system-0}}, status: {phase: Bound}}}
  - never: {object: Server/node-0-system-0, match: {spec: {serverClaimRef: {}}}}

  - name: a claim that was deleted meanwhile gives that Server back
    instance: {name: prod, do: stop}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: db, finalizers: [metal.ironcore.dev/serverclaim]}
      spec: {image: "os:1", power: On}
  - name: taken
    patch: {object: Server/node-0-system-0, merge: {spec: {serverClaimRef: {namespace: default, name: db}}}}
  - delete: {object: ServerClaim/default/db}
  - instance: {name: prod, do: start}
  - eventually: {object: ServerClaim/default/db, exists: false}
  - holds: {api: {verb: patch, object: Server/node-0-system-0, status: 200}, since: taken}
  - eventually: {object: Server/node-0-system-0, match: {spec: {serverClaimRef: null}}, condition: {type: Ready, reason: Available}}
