apiVersion: bmclab/v1
kind: Scenario
name: users-on-every-vendor
description: An account is created, rotated and deleted on each vendor, also where the BMC has no Server.
tags: [accounts, vendors]
requires: [reference-behaviour]

instances: [{name: prod, watchFilter: a}]
fleet:
  - {name: generic, profile: generic, owner: prod, enroll: unmanaged}
  - {name: dell, profile: dell, owner: prod, enroll: unmanaged}
  - {name: hpe, profile: hpe, owner: prod, enroll: unmanaged}
  - {name: lenovo, profile: lenovo, owner: prod, enroll: unmanaged}
  - {name: supermicro, profile: supermicro, owner: prod, enroll: unmanaged}
  - {name: openbmc, profile: openbmc, owner: prod, enroll: unmanaged}

steps:
  - apply:
      - &user
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: generic, labels: &scope {metal.ironcore.dev/watch-filter: a}}
        spec: {<<: &robot {userName: robot, roleID: Operator}, bmcRef: {name: generic}}
      - {<<: *user, metadata: {name: dell, labels: *scope}, spec: {<<: *robot, bmcRef: {name: dell}}}
      - {<<: *user, metadata: {name: hpe, labels: *scope}, spec: {<<: *robot, bmcRef: {name: hpe}}}
      - {<<: *user, metadata: {name: lenovo, labels: *scope}, spec: {<<: *robot, bmcRef: {name: lenovo}}}
      - {<<: *user, metadata: {name: supermicro, labels: *scope}, spec: {<<: *robot, bmcRef: {name: supermicro}}}
      - {<<: *user, metadata: {name: openbmc, labels: *scope}, spec: {<<: *robot, bmcRef: {name: openbmc}}}
  - eventually: {objects: BMCUser, condition: {type: Ready, reason: LoginVerified}, all: true}
  - holds: {bmc: dell, match: {accounts: {robot: {role: Operator, enabled: true}}}}
  - name: rotate
    annotate:
      object: &all [BMCUser/generic, BMCUser/dell, BMCUser/hpe, BMCUser/lenovo, BMCUser/supermicro, BMCUser/openbmc]
      set: {metal.ironcore.dev/operation: rotate-credentials}
  - eventually:
      objects: BMCUser
      expr: "!has(object.metadata.annotations) && object.spec.bmcSecretRef == object.status.effectiveBMCSecretRef"
      all: true
  - holds: {request: {op: WriteAccount}, since: rotate, count: 6, for: 3s}
  - holds: {objects: BMCSecret, count: 18}
  - delete: {object: *all}
  - eventually: {objects: BMCUser, count: 0}
  - holds: {bmc: generic, match: {accounts: {robot: null}}}
  - holds: {bmc: dell, match: {accounts: {robot: null}}}
