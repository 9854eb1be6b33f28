apiVersion: bmclab/v1
kind: Scenario
name: given-password-and-period
description: A BMCUser takes its password from a BMCSecret in its own scope only, and rotates it when its period is up.
tags: [accounts, references]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSecret
        metadata: {name: given, labels: {metal.ironcore.dev/watch-filter: elsewhere}}
        immutable: true
        stringData: {username: robot, password: Given-pass-1}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}, bmcSecretRef: {name: given}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: NotFound}}
  - never: {request: {op: WriteAccount}, for: 1s}
  - label: {object: BMCSecret/given, set: {metal.ironcore.dev/watch-filter: null}}
  - eventually: {object: BMCUser/robot, match: {status: {effectiveBMCSecretRef: {name: given}}}}
  - refused:
      patch: {object: BMCSecret/given, merge: {stringData: {password: Other-pass-2}}}
      message: the BMCSecret is immutable
  - patch: {object: BMCUser/robot, merge: {spec: {roleID: Operator, rotationPeriod: 3s}}}
  - eventually: {bmc: node, match: {accounts: {robot: {role: Operator}}}}
  - eventually: {object: BMCUser/robot, expr: "object.status.effectiveBMCSecretRef.name != 'given'"}
