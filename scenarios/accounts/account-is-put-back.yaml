apiVersion: bmclab/v1
kind: Scenario
name: account-is-put-back
description: An account that someone disables gets its new password and works again, and one that vanishes is made anew.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, firmwareVersion: "7"}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCUser
      metadata: {name: robot}
      spec: {userName: robot, roleID: Operator, bmcRef: {name: node}}
  - eventually: {object: BMCUser/robot, match: {status: {id: "2"}}, condition: {type: Ready, status: True}}
  - annotate: &ignore {object: BMCUser/robot, set: {metal.ironcore.dev/operation: ignore}}
  - name: these settings stand for someone at the BMC's console
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: meddle}
      spec: {BMCRef: {name: node}, version: "7", settings: {PATCH /redfish/v1/AccountService/Accounts/2: '{"Enabled": false}'}}
  - eventually: {object: BMCSettings/meddle, match: {status: {state: Applied}}}
  - delete: {object: BMCSettings/meddle}
  - eventually: {object: BMCSettings/meddle, exists: false}
  - holds: {bmc: node, match: {accounts: {robot: {enabled: false}}}}
  - annotate: {object: BMCUser/robot, set: {metal.ironcore.dev/operation: rotate-credentials}}
  - eventually: {object: BMCUser/robot, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.observedGeneration == 3)"}
  - holds: {object: BMCUser/robot, condition: {type: Ready, status: True}}
  - holds: {bmc: node, match: {accounts: {robot: {enabled: true}}}}
  - annotate: *ignore
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: meddle}
      spec: {BMCRef: {name: node}, version: "7", settings: {PATCH /redfish/v1/AccountService/Accounts/2: '{"UserName": "other"}'}}
  - eventually: {object: BMCSettings/meddle, match: {status: {state: Applied}}}
  - annotate: {object: BMCUser/robot, set: {metal.ironcore.dev/operation: null}}
  - eventually: {object: BMCUser/robot, match: {status: {id: "3"}}, condition: {type: Ready, status: True}, within: 10s}
  - holds: {bmc: node, match: {accounts: {robot: {role: Operator, enabled: true}}}}
  - holds: {objects: BMCSecret, count: 3}
