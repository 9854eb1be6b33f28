apiVersion: bmclab/v1
kind: Scenario
name: queued-rotation-needs-no-resync
description: A rotation that is asked for while the last is unfinished follows it at once, and not at the next resync.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/add-user.yaml
    with: {user: robot, bmc: node}
  - eventually: {settled: 500ms}
  - name: first
    fault: {name: failing, request: {op: WriteAccount}, status: 500}
  - annotate: &rotate {object: BMCUser/robot, set: {metal.ironcore.dev/operation: rotate-credentials}}
  - eventually: {request: {op: WriteAccount}, since: first}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, status: False}}
  - name: second
    annotate: *rotate
  - name: the pass that the annotation causes fails too, and so does the one after it
    eventually: {request: {op: WriteAccount}, since: second, count: {min: 2}}
  - clear: failing
  - eventually: {request: {op: WriteAccount, applied: true}, since: second}
  - eventually: {request: {op: WriteAccount, applied: true}, since: second, count: 2, within: 8s}
  - eventually: {settled: 500ms}
