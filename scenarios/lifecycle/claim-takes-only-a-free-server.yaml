apiVersion: bmclab/v1
kind: Scenario
name: claim-takes-only-a-free-server
description: Each server has one thing that keeps a claim away. The claim binds none of them, until that thing goes.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h, --bmc-request-timeout=2m]}]
fleet:
  - {name: cordoned, owner: prod}
  - {name: moving, owner: prod}
  - {name: parked, owner: prod}
  - {name: locked, owner: prod}
  - {name: running, owner: prod}
  - {name: discovering, owner: prod}
  - {name: unready, owner: prod}
  - {name: failing, owner: prod}
  - {name: deleted, owner: prod}
  - {name: claimed, owner: prod}
  - {name: wanted, owner: prod}
  - {name: other-key, owner: prod}
  - {name: other-effect, owner: prod}
  - {name: unselected, owner: prod, labels: {pool: spare}}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 14, within: 1m}
  - instance: {name: prod, do: stop}
  # No status can catch up with the edits below.
  - name: freeze
    fault: {name: frozen, request: {op: Read, path: /redfish/v1/Systems/1}, hold: true}
  - patch: {object: Server/cordoned-system-0, merge: {spec: {unclaimable: true}}}
  - annotate: {object: Server/moving-system-0, set: {metal.ironcore.dev/moving: "true"}}
  - annotate: {object: Server/parked-system-0, set: {metal.ironcore.dev/parked: "true"}}
  - patch: {object: Server/locked-system-0, merge: {spec: {serverMaintenanceRef: {namespace: default, name: unseen}}}}
  - patch: {object: Server/running-system-0, merge: {status: {powerState: On}}}
  - patch: {object: Server/discovering-system-0, merge: {status: {state: Discovery}}}
  - patch: {object: Server/unready-system-0, merge: {status: {conditions: null}}}
  - patch:
      object: Server/failing-system-0
      merge:
        status:
          conditions: [{type: Ready, status: "False", reason: ConnectionFailed, message: no answer, lastTransitionTime: "2020-01-01T00:00:00Z"}]
  - patch: {object: Server/deleted-system-0, merge: {metadata: {finalizers: [example.com/keep]}}}
  - delete: {object: Server/deleted-system-0}
  - patch: {object: Server/claimed-system-0, merge: {spec: {serverClaimRef: {namespace: elsewhere, name: web}}}}
  - patch: {object: Server/other-key-system-0, merge: {spec: {taints: [{key: owner, value: a}]}}}
  - patch: {object: Server/other-effect-system-0, merge: {spec: {taints: [{key: rack}]}}}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {name: repair, annotations: {metal.ironcore.dev/operation: ignore}}
        spec: {serverRef: {name: wanted-system-0}}
      - &claim
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web}
        spec:
          image: os:1
          power: On
          serverSelector: {matchExpressions: [{key: pool, operator: DoesNotExist}]}
          tolerations: [{key: team, value: a}, {key: rack, operator: Exists, effect: Evict}]
      - {<<: *claim, metadata: {name: named}, spec: {image: "os:1", power: On, serverRef: {name: cordoned-system-0}}}
      - {<<: *claim, metadata: {name: rival}, spec: {image: "os:1", power: On, serverRef: {name: claimed-system-0}}}
      - <<: *claim
        metadata: {name: slip}
        spec: {image: "os:1", power: On, serverSelector: {matchExpressions: [{key: pool, operator: Is}]}}
  - instance: {name: prod, do: start}
  - eventually: {objects: ServerClaim, condition: {type: Ready}, count: {min: 3}}
  - never: &bound {objects: Server, match: {spec: {serverClaimRef: {namespace: default}}}, any: true, for: 3s}
  - eventually: {objects: ServerClaim, match: {status: {phase: Unbound}}, condition: {type: Ready, status: False}, count: 4}
  - never: {<<: *bound, for: 0s}
  - holds: {object: ServerClaim/default/web, condition: {type: Ready, reason: WaitingForServer, message: no free Server}}
  - holds: {object: ServerClaim/default/named, condition: {type: Ready, reason: WaitingForServer, message: is unclaimable}}
  - holds: {object: ServerClaim/default/rival, condition: {type: Ready, reason: WaitingForServer, message: is claimed}}
  - holds: {object: ServerClaim/default/slip, condition: {type: Ready, reason: InvalidSpec}}

  - delete: {object: ServerMaintenance/default/repair}
  - eventually:
      object: ServerClaim/default/web
      match: {spec: {serverRef: {name: wanted-system-0}}}
      condition: {type: Ready, message: is not Reserved yet}
  - patch: {object: Server/cordoned-system-0, merge: {spec: {unclaimable: false}}}
  - eventually: {object: Server/cordoned-system-0, match: {spec: {serverClaimRef: {name: named}}}}
  - never: {objects: ServerClaim, match: {status: {phase: Bound}}, any: true}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: freeze}
