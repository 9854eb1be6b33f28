apiVersion: bmclab/v1
kind: Scenario
name: failed-renewal-is-no-renewal
description: A leader whose renewals are refused sends no write once its deadline has passed, although it has not exited yet.
tags: [sharding, api-server]
requires: [reference-behaviour]

instances:
  - name: prod
    args: [--leader-elect, --leader-elect-lease-duration=10s, --leader-elect-renew-deadline=4s, --leader-elect-retry-period=2s]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: slow
    fault: {name: slow, api: {from: prod, verb: list, kind: UnmanagedServer}, hold: true}
  - patch: {object: Server/node-system-0, merge: {spec: {indicatorLED: Lit}}}
  - eventually: {api: {verb: list, kind: UnmanagedServer}, since: slow}
  - fault: {name: refused, api: {from: prod, verb: update, object: Lease/default/f26702e4.ironcore.dev}, status: 500}
  - eventually: {api: {verb: update, object: Lease/default/f26702e4.ironcore.dev, status: 500}}
  - name: the last renewal was a retry period earlier, so this outlasts the deadline
    never: {request: {op: Write}, since: slow, for: 2100ms}
  - clear: slow
  - never: {request: {op: Write}, since: slow, for: 1s}
