apiVersion: bmclab/v1
kind: Scenario
name: claim-stays-in-its-shard
description: A claim that names another instance's Server never gets it.
tags: [portable, sharding]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: rack, owner: prod}, {name: spare, owner: canary}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available, powerState: Off}}, count: 2}
  - name: claim
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {serverRef: {name: spare-system-0}, image: "os:1", power: On}
  - eventually: {settled: 3s}
  - never: {object: Server/spare-system-0, match: {spec: {serverClaimRef: {}}}}
  - never: {request: {op: Write}, since: claim}
