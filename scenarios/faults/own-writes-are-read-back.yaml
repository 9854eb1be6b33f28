apiVersion: bmclab/v1
kind: Scenario
name: own-writes-are-read-back
description: An instance whose cache lacks its own writes asks the API server, and neither stalls nor takes its own child for a stranger.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {objects: ServerBootConfiguration, count: 0}
  - fault: {name: no-child, api: {from: prod, verb: watch, kind: ServerBootConfiguration}, hold: true}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: Off}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}
  - patch: {object: ServerClaim/default/web, merge: {spec: {image: "os:2"}}}
  - eventually:
      object: ServerClaim/default/web
      expr: object.status.conditions[0].observedGeneration == object.metadata.generation
  - never: {object: ServerClaim/default/web, condition: {type: Ready, reason: Conflict}}
  - holds: {object: ServerBootConfiguration/default/web, match: {spec: {image: "os:2"}}}
  - clear: no-child
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}

  - fault: {name: stale, api: {from: prod, verb: watch, kind: Server}, hold: true}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: On}}}
  - eventually: {object: Server/node-system-0, match: {status: {powerState: On}}, condition: {type: Ready, reason: Reserved}}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - eventually: {object: Server/node-system-0, match: {status: {powerState: Off}}, condition: {type: Ready, reason: Reserved}}
  - clear: stale

  - name: the child leaves the scope while its deletion is on the way
    fault: {name: slow, api: {from: prod, verb: delete, kind: ServerBootConfiguration}, hold: true}
  - name: delete
    delete: {object: ServerClaim/default/web}
  - eventually: {api: {verb: delete, kind: ServerBootConfiguration}, since: delete}
  - patch:
      object: ServerBootConfiguration/default/web
      merge: {metadata: {labels: {metal.ironcore.dev/watch-filter: elsewhere}, ownerReferences: null}}
  - clear: slow
  - eventually: {object: ServerClaim/default/web, exists: false}
  - holds: {object: ServerBootConfiguration/default/web, exists: true}
