apiVersion: bmclab/v1
kind: Scenario
name: rules-keep-their-taints
description: A rule's taint goes when the last rule that wants it is met, deleted or selects the Server no more. A user's equal taint stays.
tags: [readiness]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}, {name: test, watchFilter: test, started: false}]

steps:
  # Their BMC does not exist: a rule needs no hardware.
  - apply:
      - &server
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: Server
        metadata: {name: shared, labels: {burn: "true", cable: "true"}}
        spec: {systemUUID: "1", bmcRef: {name: none}}
      - {<<: *server, metadata: {name: leaver, labels: {burn: "true"}}, spec: {systemUUID: "2", bmcRef: {name: none}}}
      - <<: *server
        metadata: {name: ignored, labels: {burn: "true"}, annotations: {metal.ironcore.dev/operation: ignore}}
        spec: {systemUUID: "3", bmcRef: {name: none}}
      - {<<: *server, metadata: {name: foreign, labels: {burn: "true", metal.ironcore.dev/watch-filter: test}}}
      - <<: *server
        metadata: {name: own, labels: {burn: "true"}}
        spec: {systemUUID: "4", bmcRef: {name: none}, taints: [&taint {key: untested, effect: NoBind}]}
  - eventually: {objects: Server, condition: {type: Ready}, count: 3}
  - apply:
      - &rule
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerReadinessRule
        metadata: {name: burn}
        spec: {serverSelector: {matchLabels: {burn: "true"}}, enforcementMode: Continuous, taint: *taint, conditions: [{type: BurntIn, requiredStatus: "True"}]}
      - <<: *rule
        metadata: {name: cable}
        spec: {serverSelector: {matchLabels: {cable: "true"}}, enforcementMode: BootstrapOnly, taint: *taint, conditions: [{type: Cabled, requiredStatus: "True"}]}
  - name: an ignored Server is left alone
    eventually: {object: ServerReadinessRule/burn, condition: {type: Ready, status: False, reason: Ignored, message: Server/ignored}, within: 5s}
  - name: and holds no other up
    eventually: {object: Server/leaver, match: {spec: {taints: [*taint]}}, within: 5s}
  - annotate: {object: Server/ignored, set: {metal.ironcore.dev/operation: null}}
  - eventually: {object: ServerReadinessRule/burn, condition: {type: Ready, reason: Enforced, message: 4 of 4}}
  - eventually: {object: ServerReadinessRule/cable, condition: {type: Ready, reason: Enforced, message: 1 of 1}}
  - holds: {objects: Server, expr: "has(object.spec.taints) && size(object.spec.taints) == 1", count: 4}

  - label: {object: Server/leaver, set: {burn: null}}
  - name: a Server that leaves the selector loses the taint
    eventually: {object: Server/leaver, match: &clean {spec: {taints: null}, metadata: {annotations: null}}, within: 5s}

  - eventually: {settled: 200ms}
  - name: cabled
    patch: {object: Server/shared, merge: {status: {conditions: [&met {type: Cabled, status: "True", reason: Done, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]}}}
  - name: a new condition wakes the rule
    eventually: {object: Server/shared, match: {metadata: {annotations: {readiness.metal.ironcore.dev/bootstrap-completed-cable: "true"}}}, within: 5s}
  - name: the other rule still wants it
    never: {object: Server/shared, match: {spec: {taints: null}}, since: cabled}
  - patch: {object: Server/shared, merge: {status: {conditions: [{<<: *met, type: BurntIn}]}}}
  - name: a bootstrap rule that was met once is done
    eventually: {object: Server/shared, match: {spec: {taints: null}}, within: 5s}
  - name: a bootstrap rule that was met once is done, whichever rule has looked first
    holds: {object: Server/shared, match: {spec: {taints: null}}, for: 2s}
  - patch: {object: Server/shared, merge: {status: {conditions: [{<<: *met, type: BurntIn, status: "False"}]}}}
  - eventually: {object: Server/shared, match: {spec: {taints: [*taint]}}}
  - eventually: {settled: 200ms}

  - fault: {name: stale, api: {from: prod, verb: watch, kind: Server}, hold: true}
  - annotate: {object: Server/ignored, set: {metal.ironcore.dev/moving: elsewhere}}
  - delete: {object: ServerReadinessRule/burn}
  - name: a deletion waits for a move
    eventually: {object: ServerReadinessRule/burn, condition: {type: Ready, reason: Moving}, within: 5s}
  - clear: stale
  - annotate: {object: Server/ignored, set: {metal.ironcore.dev/moving: null}}
  - eventually: {object: ServerReadinessRule/burn, exists: false}
  - name: only the user's taint is left
    holds: {objects: Server, match: {spec: {taints: [*taint]}}, count: 1}
  - holds: {object: Server/own, match: {spec: {taints: [*taint]}, metadata: {generation: 1}}}
  - holds: {object: Server/foreign, match: {metadata: {generation: 1}}}

  - name: metal-operator has left a rule, and so that taint is its own
    apply: {<<: *rule, metadata: {name: burn, finalizers: [readiness.metal.ironcore.dev/cleanup-taints]}}
  - eventually: {object: ServerReadinessRule/burn, condition: {type: Ready, reason: Enforced}}
  - patch: {object: Server/own, merge: {status: {conditions: [{<<: *met, type: BurntIn}]}}}
  - name: the adopted taint goes
    eventually: {object: Server/own, match: *clean, within: 5s}

  - annotate: {object: Server/own, set: {readiness.metal.ironcore.dev/bootstrap-completed-burn: "true"}}
  - patch: {object: Server/own, merge: {status: {conditions: null}}}
  - name: the mark of an earlier bootstrap rule means nothing to a continuous one
    eventually: {object: Server/own, match: {spec: {taints: [*taint]}}, within: 5s}
