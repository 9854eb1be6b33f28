apiVersion: bmclab/v1
kind: Scenario
name: shards-on-separate-networks
description: Three instances, each attached to one network, never even try another's.
tags: [core, sharding]

instances:
  - {name: prod, networks: [az-a]}
  - {name: canary, watchFilter: experimental, networks: [az-b]}
  - {name: edge, watchFilter: edge, networks: [az-c]}

fleet:
  - {name: rack, count: 2, profile: dell, network: az-a, owner: prod}
  - {name: spare, count: 2, profile: hpe, network: az-b, owner: canary}
  - {name: far, count: 2, network: az-c, owner: edge}

steps:
  - eventually: {objects: Server, match: {status: {state: Available, powerState: Off}}, count: 6}
  # No claim names a server, so only its scope keeps it from the others'.
  - name: claim
    apply:
      - &claim
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: prod}
        spec: {image: "os:1", power: On}
      - <<: *claim
        metadata: {name: canary, labels: {metal.ironcore.dev/watch-filter: experimental}}
      - <<: *claim
        metadata: {name: edge, labels: {metal.ironcore.dev/watch-filter: edge}}
  - eventually: {objects: ServerClaim, match: {status: {phase: Bound}}, count: 3}
  - holds: {object: ServerClaim/default/prod, expr: "object.spec.serverRef.name.startsWith('rack-')"}
  - holds: {object: ServerClaim/default/canary, expr: "object.spec.serverRef.name.startsWith('spare-')"}
  - holds: {object: ServerClaim/default/edge, expr: "object.spec.serverRef.name.startsWith('far-')"}
  - eventually: {objects: Server, match: {status: {state: Reserved, powerState: On}}, count: 3}
  - holds: {request: {from: prod, bmc: rack, op: Power, applied: true}, since: claim, count: 1}
  - holds: {request: {from: canary, bmc: spare, op: Power, applied: true}, since: claim, count: 1}
  - holds: {request: {from: edge, bmc: far, op: Power, applied: true}, since: claim, count: 1}
  # The wait spans a resync of every instance.
  - never: {request: {from: prod, network: [az-b, az-c]}, for: 3s}
  - never: {request: {from: canary, network: [az-a, az-c]}}
  - never: {request: {from: edge, network: [az-a, az-b]}}
