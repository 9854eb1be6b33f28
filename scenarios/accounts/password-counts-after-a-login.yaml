apiVersion: bmclab/v1
kind: Scenario
name: password-counts-after-a-login
description: A password is in force once a login with it works, whatever the BMC said to the write.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - apply:
      - &secret {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: first}, stringData: {username: robot}}
      - {<<: *secret, metadata: {name: copy}, stringData: {password: First-pass-1}}
      - {<<: *secret, metadata: {name: second}, stringData: {password: Second-pass-2}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}, bmcSecretRef: {name: first}}
  - eventually: {object: BMCUser/robot, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.reason != 'NotFound')"}
  - holds: {object: BMCUser/robot, condition: {type: Ready, reason: InvalidSpec, message: has no password}}
  - fault: {name: weak, request: {op: WriteAccount}, status: 400, body: '{"error": {"message": "First-pass-1 is weak"}}'}
  - patch: {object: BMCSecret/first, merge: {stringData: {password: First-pass-1}}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: Refused}, within: 10s}
  - holds: {object: BMCUser/robot, condition: {type: Ready, message: "*** is weak"}}
  - name: an account that was never created
    fault: {name: lost, request: {op: WriteAccount}, status: 201, body: "{}"}
  - clear: weak
  - label: {object: BMCUser/robot, set: {look: first}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: AuthenticationFailed}}
  - clear: lost
  - label: {object: BMCUser/robot, set: {look: again}}
  - eventually: {object: BMCUser/robot, match: {status: {id: "2", effectiveBMCSecretRef: {name: first}}}}

  - name: a BMC may refuse the password that it has already
    fault:
      name: refuse
      request: {op: WriteAccount}
      status: 400
      body: '{"error": {"message": "will not take Second-pass-2"}}'
  - patch: {object: BMCUser/robot, merge: {spec: {bmcSecretRef: {name: copy}}}}
  - eventually: &judged {object: BMCUser/robot, expr: "object.status.conditions[0].observedGeneration == object.metadata.generation"}
  - holds: {object: BMCUser/robot, match: &old {status: {effectiveBMCSecretRef: {name: copy}}}, condition: {type: Ready, status: True}}
  - never: {request: {status: 401}}
  - patch: {object: BMCUser/robot, merge: {spec: {bmcSecretRef: {name: second}}}}
  - eventually: *judged
  - holds: {object: BMCUser/robot, match: *old, condition: {type: Ready, reason: Refused, message: will not take ***}}

  - name: a write that is dropped, and a rotation that must wait for it
    fault: {name: deaf, request: {op: WriteAccount}, status: 204}
  - clear: refuse
  - annotate: {object: BMCUser/robot, set: {metal.ironcore.dev/operation: rotate-credentials}}
  - eventually: {object: BMCUser/robot, expr: "object.status.conditions[0].reason != 'Refused'"}
  - holds: {object: BMCUser/robot, match: *old, condition: {type: Ready, reason: AuthenticationFailed}}
  - never: {api: {verb: create, kind: BMCSecret}}
  - annotate: {object: BMCUser/robot, set: {metal.ironcore.dev/operation: null}}

  - name: a write that failed is followed by no login, which would count towards a lockout
    fault: {name: busy, request: {op: WriteAccount}, status: 500}
  - clear: deaf
  - label: {object: BMCUser/robot, set: {look: once-more}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: InternalServerError}, within: 10s}
  - name: failing
    eventually: {request: {op: WriteAccount, status: 500}, count: {min: 3}}
  - clear: busy
  - eventually: {object: BMCUser/robot, match: {status: {effectiveBMCSecretRef: {name: second}}}, condition: {type: Ready, status: True}}
  - never: {request: {status: 401}, since: failing}
