apiVersion: bmclab/v1
kind: Scenario
name: foreign-server-is-not-found
description: A claim never binds a server that another instance owns.
tags: [core, sharding]
requires: [ready-conditions]

instances:
  - name: prod                  # no filter: owns the unlabelled objects
    networks: [az-a]
  - name: canary
    watchFilter: experimental
    networks: [az-b]

fleet:
  - {name: rack, count: 2, profile: dell, network: az-a, owner: prod}   # rack-0, rack-1
  - {name: spare, profile: hpe, network: az-b, owner: canary}

steps:
  - eventually:
      object: Server/spare-system-0
      match: {status: {state: Available}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web, namespace: default}
      spec: {serverRef: {name: spare-system-0}, image: "os:1", power: On}
  - eventually:
      object: ServerClaim/default/web
      condition: {type: Ready, status: False, reason: NotFound}
  - holds:
      object: ServerClaim/default/web
      match: {status: {phase: Unbound}}
      for: 2s
  - never:
      request: {from: prod, network: az-b}
