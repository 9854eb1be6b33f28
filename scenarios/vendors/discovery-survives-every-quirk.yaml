apiVersion: bmclab/v1
kind: Scenario
name: discovery-survives-every-quirk
description: A server with any one quirk becomes Available, or its BMC says why it cannot.
tags: [vendors]
requires: [reference-behaviour]

instances: [{name: prod, args: [--enforce-power-off]}]
fleet:
  - {name: session-table-full, quirks: session-table-full, owner: prod}
  - {name: power-on-conflict, quirks: power-on-conflict, owner: prod}
  - {name: restart-while-off, quirks: restart-while-off, owner: prod}
  - {name: boot-locked-in-post, quirks: boot-locked-in-post, owner: prod}
  - {name: override-needs-target, quirks: override-needs-target, owner: prod}
  - {name: bios-needs-apply-time, quirks: bios-needs-apply-time, owner: prod}
  - {name: bios-job-committed, quirks: bios-job-committed, owner: prod}
  - {name: system-unavailable, quirks: system-unavailable, owner: prod}
  - {name: wedged, quirks: wedged, owner: prod}
  - {name: if-match-required, quirks: if-match-required, owner: prod}
  - {name: quoted-etag-refused, quirks: quoted-etag-refused, owner: prod}
  - {name: account-slots, quirks: account-slots, owner: prod}
  - {name: drives-need-license, quirks: drives-need-license, owner: prod}
  - {name: paged-collections, quirks: paged-collections, owner: prod}
  - {name: task-lost-after-update, quirks: task-lost-after-update, owner: prod}
  - {name: pxe-ignores-shutdown, quirks: pxe-ignores-shutdown, owner: prod}
  - {name: power-off-lag, quirks: power-off-lag, owner: prod}
  - {name: sliding-lockout, quirks: sliding-lockout, owner: prod}
  - {name: slow-manager-reset, quirks: slow-manager-reset, owner: prod}
  - {name: duplicate-subscription, quirks: duplicate-subscription, owner: prod}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 19, within: 1m}
  - eventually: {object: BMC/wedged, match: {status: {state: Error}}, condition: {type: Ready, status: False, message: "504"}}
