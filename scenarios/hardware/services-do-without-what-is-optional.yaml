apiVersion: bmclab/v1
kind: Scenario
name: services-do-without-what-is-optional
description: The active manager is found and restarted as it offers, and accounts and subscriptions take the form that a BMC knows.
tags: [hardware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--event-url=http://192.0.2.1:10001, --event-port=0, --server-resync-interval=500ms]}]
fleet:
  - {name: standby, owner: prod, enroll: unmanaged, profile: odd-manager.profile.yaml}
  - {name: ilo, owner: prod, enroll: unmanaged, profile: old-ilo.profile.yaml}
  - {name: idrac, owner: prod, enroll: unmanaged, profile: dell}
faults:
  - {name: no-vendor, request: {bmc: ilo, method: GET, path: /redfish/v1}, merge: {Vendor: null}}
  - name: role-needs-password
    request: {bmc: idrac, op: WriteAccount, method: PATCH}
    when: {body: {RoleId: "*", Password: null}}
    status: 400

steps:
  - eventually: {objects: BMC, condition: {type: Subscribed, status: True}, count: 3}
  - holds: {object: BMC/ilo, match: {status: {manufacturer: HPE}}}
  - annotate: {object: BMC/standby, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - apply:
      - &user
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: ilo}
        spec: {userName: robot, roleID: Operator, bmcRef: {name: ilo}}
      - {<<: *user, metadata: {name: ranked}, spec: {userName: ranked, roleID: Operator, bmcRef: {name: ilo}}}
      - {<<: *user, metadata: {name: idrac}, spec: {userName: robot, roleID: Operator, bmcRef: {name: idrac}}}
  - eventually: {object: BMCUser/ranked, condition: {type: Ready, reason: Refused, message: RoleId}, within: 10s}
  - eventually: {objects: BMCUser, condition: {type: Ready, reason: LoginVerified}, count: 2, within: 10s}
  - patch: {object: BMCUser/ilo, merge: &demoted {spec: {roleID: ReadOnly}}}
  - patch: {object: BMCUser/idrac, merge: *demoted}
  - eventually: {bmc: [ilo, idrac], match: {accounts: {robot: {role: ReadOnly, enabled: true}}}, within: 10s}
  - eventually: {object: BMC/standby, condition: {type: Reset, reason: ResetComplete}}
  - holds: {request: {op: ResetManager, path: "*/Managers/BMC/*", body: {ResetType: ForceRestart}}, count: 1}
  - name: a role that cannot be read is written once
    holds: {request: {bmc: ilo, op: WriteAccount, method: PATCH}, count: 1, for: 1s}
