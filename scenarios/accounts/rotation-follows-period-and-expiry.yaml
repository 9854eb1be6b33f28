apiVersion: bmclab/v1
kind: Scenario
name: rotation-follows-period-and-expiry
description: A password is replaced once when its period is up or it has expired, and an account that drifts is put right.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCUser
      metadata: {name: robot}
      spec: {userName: robot, roleID: Operator, bmcRef: {name: node}, rotationPeriod: 1h}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, status: True}}
  - holds:
      objects: BMCSecret
      match: {immutable: true, metadata: {ownerReferences: [{kind: BMCUser, name: robot}]}}
      expr: "object.data.username == 'cm9ib3Q=' && size(object.data.password) == 28" # robot, and 20 characters
      count: 1

  - fault: {name: future, request: &account {op: Read, path: /redfish/v1/AccountService/Accounts/2}, merge: {PasswordExpiration: "2999-01-01T00:00:00Z"}}
  - eventually: {object: BMCUser/robot, match: {status: {passwordExpiration: "2999-01-01T00:00:00Z"}}}
  - holds: {objects: BMCSecret, count: 2}
  - clear: future
  - eventually: {object: BMCUser/robot, match: {status: {passwordExpiration: null}}}

  - name: the period is up
    patch: &age {object: BMCUser/robot, merge: {status: {lastRotation: "2001-01-01T00:00:00Z"}}}
  - eventually: &rotated {object: BMCUser/robot, expr: "!object.status.lastRotation.startsWith('2001')"}
  - holds: {objects: BMCSecret, count: 3}

  - name: an expiry from before the last rotation means nothing
    fault: {name: past, request: *account, merge: {PasswordExpiration: "2002-01-01T00:00:00Z"}}
  - patch: {object: BMCUser/robot, merge: {spec: {rotationPeriod: 0s}}}
  - eventually: {object: BMCUser/robot, match: {status: {passwordExpiration: "2002-01-01T00:00:00Z"}}}
  - holds: {objects: BMCSecret, count: 3}
  - name: one from after it does
    patch: *age
  - eventually: *rotated
  - holds: {objects: BMCSecret, count: 4}
  - clear: past

  - name: disabled
    fault: {name: disabled, request: *account, merge: {Enabled: false}, times: 1}
  - eventually: {request: {op: WriteAccount, applied: true}, since: disabled, within: 10s}
  - name: an account that was made anew has an unknown password
    patch: {object: BMCUser/robot, merge: {status: {id: "9"}}}
  - eventually: {object: BMCUser/robot, match: {status: {id: "2"}}}
  - holds: {request: {op: WriteAccount}, count: 5}
  - holds: {objects: BMCSecret, count: 4}
