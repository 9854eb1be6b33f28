apiVersion: bmclab/v1
kind: Scenario
name: claim-keeps-its-boot-configuration
description: A host boots only from its claim's own configuration, once that is Ready. The claim keeps it current, and touches no other.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: start
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/claim-deleted: default/web}}
  - apply: &stranger
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerBootConfiguration
      metadata: {name: web}
      spec: {serverRef: {name: another}, image: "theirs:1"}
  - eventually: {object: ServerBootConfiguration/default/web, match: {status: {state: Ready}}, condition: {type: Ready, reason: NotFound}}
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved}}}
  - eventually: {object: ServerClaim/default/web, expr: "object.status.conditions[0].reason in ['Conflict', 'Bound']"}
  - holds: &untouched {object: ServerBootConfiguration/default/web, match: {spec: {image: "theirs:1"}}}
  - never: {request: {op: Write}, since: start, for: 1s}
  - name: the note of an earlier claim's deletion went with the binding
    never: {object: Server/node-system-0, match: {metadata: {annotations: {}}, spec: {serverClaimRef: {}}}}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Unbound}}, condition: {type: Ready, reason: Conflict}}
  - delete: {object: ServerClaim/default/web}
  - eventually: {object: ServerClaim/default/web, exists: false}
  - holds: *untouched
  - delete: {object: ServerBootConfiguration/default/web}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}

  - apply:
      - {apiVersion: v1, kind: Secret, metadata: {name: ignition}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: db}
        spec: {image: "os:1", power: Off, ignitionSecretRef: {name: ignition}, userDataRef: {name: data}}
  - eventually: {object: ServerClaim/default/db, condition: {type: Ready, reason: NotFound, message: Secret "data"}}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: data}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - name: lost
    delete: {object: ServerBootConfiguration/default/db}
  - eventually: {api: {verb: create, kind: ServerBootConfiguration, status: 201}, since: lost}
  - eventually:
      object: ServerBootConfiguration/default/db
      match: {spec: {serverRef: {name: node-system-0}, image: "os:1", ignitionSecretRef: {name: ignition}}}
      condition: {type: Ready, reason: Prepared}
  - patch: {object: ServerBootConfiguration/default/db, merge: {status: {state: Error}}}
  - eventually: {object: ServerBootConfiguration/default/db, condition: {type: Ready, reason: BootConfigurationFailed}}
  - patch: {object: ServerClaim/default/db, merge: {spec: {image: "os:2", power: On}}}
  - eventually: {object: ServerBootConfiguration/default/db, match: {spec: {image: "os:2"}}}
  - never: {request: {op: Write}, since: start, for: 2s}
  - patch: {object: ServerBootConfiguration/default/db, merge: {status: {state: Ready}}}
  - eventually: {object: Server/node-system-0, match: {status: {powerState: On}}, condition: {type: Ready, reason: Reserved}}
  - holds: {request: {op: SetBoot}, since: start, count: 1}

  - name: another claim's deletion
    patch:
      object: Server/node-system-0
      merge: {metadata: {annotations: {metal.ironcore.dev/claim-deleted: default/web}}, spec: {indicatorLED: Lit}}
  - eventually: {object: Server/node-system-0, match: {status: {indicatorLED: Lit}}}
  - never: {request: {op: Power}, since: another claim's deletion, for: 500ms}
  - patch: {object: ServerClaim/default/db, merge: {spec: {power: Off}}}
  - eventually: {object: Server/node-system-0, match: {status: {powerState: Off}}, condition: {type: Ready, reason: Reserved}}
