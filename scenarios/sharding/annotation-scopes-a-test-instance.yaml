apiVersion: bmclab/v1
kind: Scenario
name: annotation-scopes-a-test-instance
description: A test instance takes what is annotated for it from production, under our variables or HyperShift's.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - {name: prod, scopeAnnotation: ""}
  - name: test
    scopeAnnotation: test
    env:
      ENABLE_ANNOTATION_SCOPING: ""
      SCOPE_ANNOTATION: ""
      ENABLE_HOSTEDCLUSTERS_ANNOTATION_SCOPING: "true"
      HOSTEDCLUSTERS_SCOPE_ANNOTATION: test
fleet:
  - {name: node, owner: prod}
  - {name: trial, owner: test}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - holds: {object: Server/trial-system-0, match: {metadata: {annotations: {metal.ironcore.dev/scope: test}}}}
  - never: {request: {from: test, bmc: node}}
  - name: move
    move: {object: Server/node-system-0, to: test}
  - eventually: {request: {from: prod, bmc: node, op: Logout, applied: true}}
  - eventually: {request: {from: test, bmc: node, path: /redfish/v1/Systems/*}}
  - never: {request: {op: Write}, since: move, for: 1s}
  - never: {request: {from: prod, bmc: trial}}
