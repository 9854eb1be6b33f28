apiVersion: bmclab/v1
kind: Scenario
name: unrecorded-steps-are-not-taken
description: While the API server refuses to record a step, the step is not taken. Once it accepts, the operator goes on by itself.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: no finalizer, no binding
    fault: {name: finalizers, api: {from: prod, verb: patch, kind: [ServerClaim, ServerMaintenance]}, status: 500}
  - apply: &maintenance
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}, policy: Enforced}
  - never: &locked {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {}}}, for: 2s}
  - eventually: {api: {verb: patch, kind: ServerMaintenance}, count: {min: 2}}
  - never: {<<: *locked, for: 0s}
  - delete: {object: ServerMaintenance/default/repair}
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {api: {verb: patch, kind: ServerClaim}, count: {min: 2}}
  - never: {object: Server/node-system-0, match: {spec: {serverClaimRef: {}}}, for: 300ms}
  - clear: finalizers
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}

  - name: restart
    fault: {name: status, api: {from: prod, verb: update, kind: Server}, status: 500}
  - fault: {name: spec, api: {from: prod, verb: patch, kind: Server}, status: 500}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: hard-restart-server}}
  - eventually: {api: {verb: update, kind: Server}, since: restart, count: {min: 2}}
  - never: {api: {verb: patch, kind: Server}, since: restart}
  - clear: status
  - eventually: {api: {verb: patch, kind: Server}, since: restart}
  - never: {request: {op: Power}, since: restart, for: 2s}
  - eventually: {api: {verb: patch, kind: Server}, since: restart, count: {min: 2}}
  - never: {request: {op: Power}, since: restart}
  - clear: spec
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, status: True}}
  - holds: {request: {op: Power}, since: restart, count: 1}

  - name: off
    fault: {name: intent, api: {from: prod, verb: patch, kind: Server}, status: 500}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - eventually: {api: {verb: patch, kind: Server}, since: off}
  - never: {request: {op: Power}, since: off, for: 2s}
  - eventually: {api: {verb: patch, kind: Server}, since: off, count: {min: 3}}
  - never: {request: {op: Power}, since: off}
  - clear: intent
  - eventually: {object: Server/node-system-0, match: {status: {powerState: Off}}, condition: {type: Ready, reason: Reserved}}

  - name: no event follows these conflicts
    fault: {name: conflicts, api: {from: prod, verb: update, kind: Server}, status: 409, times: 4}
  - patch: {object: Server/node-system-0, merge: {spec: {unclaimable: true}}}
  - eventually:
      object: Server/node-system-0
      expr: object.status.conditions.exists(c, c.type == 'Ready' && c.observedGeneration == object.metadata.generation)
