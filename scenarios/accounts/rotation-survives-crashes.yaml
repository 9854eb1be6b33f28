apiVersion: bmclab/v1
kind: Scenario
name: rotation-survives-crashes
description: Killed before or after the BMC takes a new password, the operator finishes with a password that a BMCSecret holds.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      - &user
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}}
      - {<<: *user, metadata: {name: own}, spec: {userName: "${bmc.node.username}", roleID: ReadOnly, bmcRef: {name: node}}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, status: True}}
  - name: the operator's own login is not for rotating
    eventually: {object: BMCUser/own, condition: {type: Ready, reason: Conflict}}

  - name: after
    fault: {name: reply, request: {op: WriteAccount}, holdReply: true}
  - annotate: &rotate {object: BMCUser/robot, set: {metal.ironcore.dev/operation: rotate-credentials}}
  - eventually: {request: {op: WriteAccount, applied: true}, since: after}
  - instance: {name: prod, do: kill}
  - clear: reply
  - instance: {name: prod, do: start}
  - eventually: &settled {object: BMCUser/robot, expr: object.spec.bmcSecretRef == object.status.effectiveBMCSecretRef}

  - name: before
    fault: {name: request, request: {op: WriteAccount}, hold: true}
  - annotate: *rotate
  - eventually: {request: {op: WriteAccount}, since: before}
  - instance: {name: prod, do: kill}
  - clear: request
  - instance: {name: prod, do: start}
  - eventually: *settled
  - name: the BMC's own, the first, and one for each rotation
    holds: {objects: BMCSecret, count: 4, for: 1s}
