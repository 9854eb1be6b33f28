apiVersion: bmclab/v1
kind: Scenario
name: one-account-has-one-user
description: A BMCUser takes no account from another, neither through a second BMC for the machine nor by being renamed.
tags: [safety]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - each: {user: [older, robot]}
    steps:
      - {include: ../steps/add-user.yaml, with: {bmc: node, user: "${each.user}"}}
  - eventually: {objects: BMCUser, condition: {type: Ready, reason: LoginVerified, current: true}, count: 2}
  - eventually: {object: Server/node-system-0, exists: true}
  - name: settled
    apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: alias}
        spec:
          access: {ip: "${bmc.node.ip}"}
          protocol: {name: Redfish, port: "${bmc.node.port}"}
          bmcSecretRef: {name: node}
          serverLifecycle: External
  - eventually: {object: BMC/alias, condition: {type: Ready, status: True}}
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCUser, metadata: {name: second}, spec: {userName: robot, roleID: Operator, bmcRef: {name: alias}}}
  - patch: {object: BMCUser/older, merge: {spec: {userName: robot}}}
  - each: {user: [second, older]}
    steps:
      - eventually: {object: "BMCUser/${each.user}", condition: {type: Ready, current: true}}
      - holds: {object: "BMCUser/${each.user}", condition: {type: Ready, reason: Conflict, message: BMCUser "robot"}}
  - delete: {object: [BMCUser/older, BMCUser/second]}
  - eventually: {objects: BMCUser, count: 1}
  - never: {request: {op: WriteAccount}, since: settled}
