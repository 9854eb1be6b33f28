apiVersion: bmclab/v1
kind: Scenario
name: account-comes-and-goes
description: A BMCUser gets an account with its role, and takes it away when it is deleted.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/add-user.yaml
    with: {user: robot, bmc: node}
  - eventually: {object: BMCUser/robot, match: {status: {effectiveBMCSecretRef: {}}}}
  - holds: {bmc: node, match: {accounts: {robot: {role: Administrator, enabled: true}}}}
  - delete: {object: BMCUser/robot}
  - eventually: {object: BMCUser/robot, exists: false}
  - holds: {bmc: node, match: {accounts: {robot: null}}}
