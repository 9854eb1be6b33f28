apiVersion: bmclab/v1
kind: Scenario
name: settings-survive-every-quirk
description: BIOS settings, an account and event subscriptions get through on a BMC with any one quirk that lets it answer.
tags: [vendors]
requires: [reference-behaviour]

instances: [{name: prod, args: [--enforce-power-off, --event-url=http://192.0.2.1:10001, --event-port=0]}]
fleet:
  - {name: session-table-full, quirks: session-table-full, owner: prod, biosVersion: "1"}
  - {name: power-on-conflict, quirks: power-on-conflict, owner: prod, biosVersion: "1"}
  - {name: restart-while-off, quirks: restart-while-off, owner: prod, biosVersion: "1"}
  - {name: boot-locked-in-post, quirks: boot-locked-in-post, owner: prod, biosVersion: "1"}
  - {name: override-needs-target, quirks: override-needs-target, owner: prod, biosVersion: "1"}
  - {name: bios-needs-apply-time, quirks: bios-needs-apply-time, owner: prod, biosVersion: "1"}
  - {name: bios-job-committed, quirks: bios-job-committed, owner: prod, biosVersion: "1"}
  - {name: system-unavailable, quirks: system-unavailable, owner: prod, biosVersion: "1"}
  - {name: if-match-required, quirks: if-match-required, owner: prod, biosVersion: "1"}
  - {name: quoted-etag-refused, quirks: quoted-etag-refused, owner: prod, biosVersion: "1"}
  - {name: account-slots, quirks: account-slots, owner: prod, biosVersion: "1"}
  - {name: drives-need-license, quirks: drives-need-license, owner: prod, biosVersion: "1"}
  - {name: paged-collections, quirks: paged-collections, owner: prod, biosVersion: "1"}
  - {name: task-lost-after-update, quirks: task-lost-after-update, owner: prod, biosVersion: "1"}
  - {name: pxe-ignores-shutdown, quirks: pxe-ignores-shutdown, owner: prod, biosVersion: "1"}
  - {name: power-off-lag, quirks: power-off-lag, owner: prod, biosVersion: "1"}
  - {name: sliding-lockout, quirks: sliding-lockout, owner: prod, biosVersion: "1"}
  - {name: slow-manager-reset, quirks: slow-manager-reset, owner: prod, biosVersion: "1"}
  - {name: duplicate-subscription, quirks: duplicate-subscription, owner: prod, biosVersion: "1"}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 19, within: 1m}
  - eventually: {objects: BMC, condition: {type: Subscribed, status: True}, all: true}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettingsSet
        metadata: {name: all}
        spec:
          serverSelector: {}
          biosSettingsTemplate: {version: "1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
      - &user
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: session-table-full}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: session-table-full}}
      - {<<: *user, metadata: {name: if-match-required}, spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: if-match-required}}}
      - {<<: *user, metadata: {name: quoted-etag-refused}, spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: quoted-etag-refused}}}
      - {<<: *user, metadata: {name: account-slots}, spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: account-slots}}}
      - {<<: *user, metadata: {name: paged-collections}, spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: paged-collections}}}
      - {<<: *user, metadata: {name: sliding-lockout}, spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: sliding-lockout}}}
  - eventually: {objects: BMCUser, condition: {type: Ready, status: True}, count: 6}
  - eventually: {object: BIOSSettingsSet/all, match: {status: {completedBIOSSettings: 19}}, within: 90s}
