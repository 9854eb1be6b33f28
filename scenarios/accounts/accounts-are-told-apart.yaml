apiVersion: bmclab/v1
kind: Scenario
name: accounts-are-told-apart
description: Accounts with like names stay apart, and neither a new role nor a new process counts as a new password.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - apply: &user
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCUser
      metadata: {name: longer, annotations: &other {metal.ironcore.dev/operation: something-else}}
      spec: {userName: robot2, roleID: Operator, bmcRef: {name: node}}
  - eventually: {object: BMCUser/longer, condition: {type: Ready, status: True}}
  - holds: {object: BMCUser/longer, match: {metadata: {annotations: *other}}}
  - apply:
      - {<<: *user, metadata: {name: lower}, spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}}}
      - {<<: *user, metadata: {name: upper}, spec: {userName: ROBOT2, roleID: ReadOnly, bmcRef: {name: node}}}
  - eventually: {objects: BMCUser, condition: {type: Ready, status: True}, count: 3, within: 10s}
  - holds: {bmc: node, match: {accounts: {robot2: {role: Operator}, robot: {role: ReadOnly}, ROBOT2: {role: ReadOnly}}}}
  - name: stop
    instance: {name: prod, do: stop}
  - patch: {object: BMCUser/lower, merge: {spec: {roleID: Operator}, status: &long-ago {lastRotation: "2001-01-01T00:00:00Z"}}}
  - patch: {object: BMCUser/upper, merge: {spec: {rotationPeriod: 1h}}}
  - instance: {name: prod, do: start}
  - eventually:
      objects: BMCUser
      expr: object.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True' && c.observedGeneration == object.metadata.generation)
      count: 3
  - holds: {object: BMCUser/lower, match: {status: *long-ago}}
  - holds: {request: {op: WriteAccount}, since: stop, count: 1}
  - name: one that no longer names a BMC leaves its account in place
    patch: {object: BMCUser/lower, merge: {spec: {bmcRef: null}}}
  - delete: {object: [BMCUser/lower, BMCUser/upper]}
  - eventually: {objects: BMCUser, count: 1, within: 10s}
  - holds: {bmc: node, match: {accounts: {robot2: {role: Operator}, robot: {role: Operator}, ROBOT2: null}}}
  - name: a new object takes an account over, with a password and a role of its own
    apply: {<<: *user, metadata: {name: lower}, spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}}}
  - eventually: {object: BMCUser/lower, condition: {type: Ready, status: True}, within: 10s}
  - holds: {bmc: node, match: {accounts: {robot: {role: ReadOnly}}}}
