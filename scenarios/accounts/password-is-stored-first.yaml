apiVersion: bmclab/v1
kind: Scenario
name: password-is-stored-first
description: The BMC hears of a password only once the spec names its secret, and neither a lost reply nor a stale cache makes a second.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BMCSecret}, hold: true}
  - fault: {name: lossy, api: {from: prod, verb: create, kind: BMCSecret}, loseReply: true, times: 1}
  - name: the first patch adds the finalizer, and the second names the secret
    fault: {name: naming, api: &patch {from: prod, verb: patch, kind: BMCUser}, status: 500, skip: 1}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCUser
      metadata: {name: robot}
      spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}}
  - eventually: {api: {<<: *patch, status: 500}}
  - never: {request: {op: WriteAccount}, for: 2s}
  - eventually: {api: {<<: *patch, status: 500}, count: {min: 2}}
  - holds: {objects: BMCSecret, count: 2}

  - name: a pass that is repeated finds the secret, which the cache still lacks
    fault: {name: busy, request: {op: WriteAccount}, status: 500, times: 1}
  - clear: naming
  - eventually: {object: BMCUser/robot, condition: {type: Ready, status: True}}
  - holds: {objects: BMCSecret, count: 2}
  - clear: stale
