apiVersion: bmclab/v1
kind: Scenario
name: no-login-of-a-machine-is-managed
description: Two BMCs for one machine log in with different accounts. A BMCUser on one cannot lock the other out.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - {include: ../steps/add-user.yaml, with: {bmc: node, user: robot}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: LoginVerified}}
  - eventually: {object: Server/node-system-0, exists: true}
  - save: {as: secret, object: BMCUser/robot, expr: object.spec.bmcSecretRef.name}
  - name: settled
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMC
      metadata: {name: alias}
      spec:
        access: {ip: "${bmc.node.ip}"}
        protocol: {name: Redfish, port: "${bmc.node.port}"}
        bmcSecretRef: {name: "${saved.secret}"}
        serverLifecycle: External
  - eventually: {object: BMC/alias, condition: {type: Ready, status: True}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCUser
      metadata: {name: first}
      spec: {userName: "${bmc.node.username}", roleID: Administrator, bmcRef: {name: alias}}
  - eventually: {object: BMCUser/first, expr: "object.status.conditions[0].reason != 'WaitingForBMC'"}
  - holds: {object: BMCUser/first, condition: {type: Ready, reason: Conflict, message: lock itself out}}
  - never: {request: {op: WriteAccount}, since: settled}
