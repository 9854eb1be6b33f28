apiVersion: bmclab/v1
kind: Scenario
name: one-user-object-per-account
description: One BMCUser manages an account, only its deletion removes the account, and none can remove the operator's own.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - apply: &user
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCUser
      metadata: {name: elder}
      spec: {userName: robot, roleID: Administrator}
  - eventually: {object: BMCUser/elder, condition: {type: Ready, reason: InvalidSpec, message: bmcRef}}
  - apply: {<<: *user, metadata: {name: holder}, spec: &robot {userName: robot, roleID: ReadOnly, bmcRef: {name: node}}}
  - eventually: {object: BMCUser/holder, condition: {type: Ready, status: True}}
  - name: the holder keeps the account, even from an older object
    patch: {object: BMCUser/elder, merge: {spec: {bmcRef: {name: node}}}}
  - eventually: {object: BMCUser/elder, expr: "object.status.conditions[0].reason != 'InvalidSpec'"}
  - holds: {object: BMCUser/elder, condition: {type: Ready, reason: Conflict, message: holder}}

  - name: one that is renamed to a taken name does not delete that account
    apply: {<<: *user, metadata: {name: renamed}, spec: {<<: *robot, userName: first}}
  - eventually: {object: BMCUser/renamed, condition: {type: Ready, status: True}}
  - patch: {object: BMCUser/renamed, merge: {spec: {userName: robot}}}
  - eventually: {object: BMCUser/renamed, condition: {type: Ready, reason: Conflict}}
  - delete: {object: BMCUser/renamed}
  - eventually: {object: BMCUser/renamed, exists: false}
  - name: nor the operator's own
    apply: {<<: *user, metadata: {name: sly}, spec: {<<: *robot, userName: second}}
  - eventually: {object: BMCUser/sly, condition: {type: Ready, status: True}}
  - patch: {object: BMCUser/sly, merge: {spec: {userName: "${bmc.node.username}"}}}
  - eventually: {object: BMCUser/sly, condition: {type: Ready, reason: Conflict, message: lock itself out}, within: 10s}
  - delete: {object: BMCUser/sly}
  - eventually: {object: BMCUser/sly, exists: false, within: 10s}
  - never: {request: {op: WriteAccount, method: [DELETE, PATCH]}}

  - name: a deletion waits for the BMC
    fault: {name: busy, request: {op: WriteAccount, method: DELETE}, status: 500}
  - delete: {object: BMCUser/holder}
  - eventually: {request: {op: WriteAccount, method: DELETE}}
  - holds: {object: BMCUser/holder, exists: true, for: 2s}
  - clear: busy
  - eventually: {object: BMCUser/holder, exists: false}
  - holds: {request: {op: WriteAccount, method: DELETE, applied: true}, count: 1}
  - eventually: {object: BMCUser/elder, condition: {type: Ready, status: True}}
  - holds: {bmc: node, match: {accounts: {robot: {role: Administrator}}}}

  - name: but not for a BMC that is gone
    delete: {object: [UnmanagedServer/node, BMC/node]}
  - eventually: {object: BMCUser/elder, condition: {type: Ready, reason: NotFound}}
  - delete: {object: BMCUser/elder}
  - eventually: {object: BMCUser/elder, exists: false, within: 10s}
