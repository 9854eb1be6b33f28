apiVersion: bmclab/v1
kind: Scenario
name: accounts-fit-the-bmc
description: An account keeps to a BMC's slots and password length, and says so when the BMC has no room or cannot try a login.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: strict, owner: prod, enroll: unmanaged, profile: strict-accounts.profile.yaml}
  - {name: failing, owner: prod, enroll: unmanaged, profile: failing-login.profile.yaml}
  - {name: bare, owner: prod, enroll: unmanaged}
faults: [{name: bare, request: {bmc: bare, op: Read, path: /redfish/v1}, merge: {AccountService: null}}]

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 3}
  - apply: &user
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCUser
      metadata: {name: first}
      spec: {userName: first, roleID: ReadOnly, bmcRef: {name: strict}}
  - eventually: {object: BMCUser/first, condition: {type: Ready}}
  - holds: {object: BMCUser/first, match: {status: {id: "3"}}, condition: {type: Ready, reason: LoginVerified}}
  - apply: {<<: *user, metadata: {name: second}, spec: {userName: second, roleID: Operator, bmcRef: {name: strict}}}
  - eventually: {object: BMCUser/second, condition: {type: Ready}}
  - holds: {object: BMCUser/second, condition: {type: Ready, reason: Refused, message: no free account slot}}
  - name: one that never got its account can be deleted
    apply: {<<: *user, metadata: {name: unlucky}, spec: {userName: unlucky, roleID: ReadOnly, bmcRef: {name: strict}}}
  - eventually: {object: BMCUser/unlucky, condition: {type: Ready, reason: Refused}}
  - delete: {object: BMCUser/unlucky}
  - eventually: {object: BMCUser/unlucky, exists: false, within: 10s}
  - delete: {object: BMCUser/first}
  - eventually: {object: BMCUser/second, condition: {type: Ready, reason: LoginVerified}}
  - holds: {bmc: strict, match: {accounts: {first: null, second: {role: Operator, enabled: true}}}}

  - apply: {<<: *user, metadata: {name: third}, spec: {userName: third, roleID: ReadOnly, bmcRef: {name: failing}}}
  - eventually: {object: BMCUser/third, condition: {type: Ready}}
  - holds: {object: BMCUser/third, match: {status: {effectiveBMCSecretRef: null}}, condition: {type: Ready, reason: InternalServerError}}
  - apply: {<<: *user, metadata: {name: fourth}, spec: {userName: fourth, roleID: ReadOnly, bmcRef: {name: bare}}}
  - eventually: {object: BMCUser/fourth, condition: {type: Ready, reason: Refused, message: no account service}, within: 10s}
