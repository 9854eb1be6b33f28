apiVersion: bmclab/v1
kind: Scenario
name: account-outlasts-failures
description: A read or write that fails is tried again, and is never taken for a missing account, a wrong password or a success.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - apply: &secret {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: given}, stringData: {password: First-pass-1}}
  - name: the finalizer comes before the account
    fault: {name: finalizer, api: &patch {from: prod, verb: patch, kind: BMCUser}, status: 500}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCUser
      metadata: {name: robot}
      spec: {userName: robot, roleID: Administrator, bmcRef: {name: node}, bmcSecretRef: {name: given}}
  - eventually: {api: *patch, count: {min: 2}, within: 10s}
  - never: {request: {op: WriteAccount}}
  - fault: {name: slow, request: {op: WriteAccount}, holdReply: true}
  - clear: finalizer
  - eventually: {request: {op: WriteAccount}}
  - name: the account cannot be read back
    fault: {name: unreadable, request: &account {op: Read, path: /redfish/v1/AccountService/Accounts/2}, status: 500}
  - clear: slow
  - eventually: {object: BMCUser/robot, condition: {type: Ready}}
  - holds: &failing {object: BMCUser/robot, condition: {type: Ready, reason: InternalServerError}}
  - eventually: {request: *account, count: {min: 3}}
  - holds: {request: {op: WriteAccount}, count: 1}
  - clear: unreadable
  - eventually: &ready {object: BMCUser/robot, condition: {type: Ready, status: True}}
  - name: a role that was not taken away
    fault: {name: busy, request: {op: WriteAccount}, status: 500}
  - patch: {object: BMCUser/robot, merge: {spec: {roleID: ReadOnly}}}
  - eventually: {object: BMCUser/robot, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.observedGeneration == 2)"}
  - holds: *failing
  - clear: busy
  - eventually: *ready
  - holds: {bmc: node, match: {accounts: {robot: {role: ReadOnly}}}}
  - name: a secret that is made anew has another password, though the same name and generation
    delete: {object: BMCSecret/given}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: NotFound}}
  - name: anew
    apply: {<<: *secret, stringData: {password: Second-pass-2}}
  - eventually: *ready
  - holds: {request: {op: WriteAccount}, since: anew, count: 1}
  - name: a secret that the cache lacks, and the API server fails to show
    fault: {name: stale, api: {from: prod, verb: watch, kind: BMCSecret}, hold: true}
  - fault: {name: hidden, api: {from: prod, verb: [get, list], kind: BMCSecret}, status: 500, times: 2}
  - apply: {<<: *secret, metadata: {name: next}, stringData: {password: Third-pass-3}}
  - patch: {object: BMCUser/robot, merge: {spec: {bmcSecretRef: {name: next}}}}
  - eventually: {object: BMCUser/robot, match: {status: {effectiveBMCSecretRef: {name: next}}}, within: 10s}
  - never: {api: {verb: create, kind: BMCSecret}}
