apiVersion: bmclab/v1
kind: Scenario
name: rotation-on-request
description: An account is created, and gets one new password when asked.
tags: [accounts, sweep]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCUser
      metadata: {name: robot}
      spec: {userName: robot, roleID: Operator, bmcRef: {name: node}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: LoginVerified}}
  - annotate: {object: BMCUser/robot, set: {metal.ironcore.dev/operation: rotate-credentials}}
  - eventually:
      object: BMCUser/robot
      expr: "!has(object.metadata.annotations) && object.spec.bmcSecretRef == object.status.effectiveBMCSecretRef"
  - name: the BMC's own, the first, and the new one
    holds: {objects: BMCSecret, count: 3, for: 1s}
  - holds: {bmc: node, match: {accounts: {robot: {role: Operator, enabled: true}}}}
