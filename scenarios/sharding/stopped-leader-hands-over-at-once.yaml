apiVersion: bmclab/v1
kind: Scenario
name: stopped-leader-hands-over-at-once
description: Instances whose scopes differ only by an annotation lead side by side, and a leader that stops gives its lease up.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - name: prod
    scopeAnnotation: ""
    replicas: 2
    args: &slow [--leader-elect, --leader-elect-lease-duration=5m, --leader-elect-renew-deadline=4m]
  - {name: test, scopeAnnotation: test, args: *slow}
fleet:
  - {name: node, owner: prod, enroll: unmanaged}
  - {name: trial, owner: test, enroll: unmanaged}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - name: stop
    instance: {name: prod, do: stop, replica: leader}
  - eventually: {request: {bmc: node, op: Login, status: 201}, since: stop}
