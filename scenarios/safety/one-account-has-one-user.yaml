apiVersion: bmclab/v1
kind: Scenario
name: one-account-has-one-user
description: A BMCUser takes no account from another, neither through a second BMC for the machine nor by being renamed. One that cannot be deleted is disabled.
tags: [safety]
requires: [reference-behaviour]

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
  - eventually: {object: BMCUser/second, expr: "object.status.conditions[0].reason != 'WaitingForBMC'"}
  - holds: &second {object: BMCUser/second, condition: {type: Ready, reason: Conflict, message: BMCUser "robot"}}
  - patch: {object: BMCUser/older, merge: {spec: {userName: robot}}}
  - eventually: {object: BMCUser/older, condition: {type: Ready, current: true}}
  - holds: {object: BMCUser/older, condition: {type: Ready, reason: Conflict, message: BMCUser "robot"}}
  - holds: *second
  - delete: {object: [BMCUser/older, BMCUser/second]}
  - eventually: {objects: BMCUser, count: 1}
  - never: {request: {op: WriteAccount}, since: settled}

  - name: an ignored BMC is not reached through the other
    annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: ignore}}
  - name: a cache that has a later edit of a BMC has the annotation too
    patch: {object: BMC/alias, merge: {spec: {hostname: alias}}}
  - eventually: {object: BMC/alias, condition: {type: Ready, current: true}}
  - {include: ../steps/add-user.yaml, with: {bmc: alias, user: late}}
  - eventually: {object: BMCUser/late, condition: {type: Ready}}
  - holds: {object: BMCUser/late, condition: {type: Ready, reason: Ignored}}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: null}}
  - eventually: {object: BMCUser/late, condition: {type: Ready, reason: LoginVerified}, within: 10s}

  - name: an account that cannot be deleted is disabled
    fault: {name: permanent, request: {op: WriteAccount, method: DELETE}, status: 405}
  - delete: {object: BMCUser/robot}
  - eventually: {object: BMCUser/robot, exists: false, within: 10s}
  - holds: {bmc: node, match: {accounts: {robot: {enabled: false}}}}
  - eventually: {objects: Event, match: {reason: LeftBehind, involvedObject: {name: robot}}, any: true}
