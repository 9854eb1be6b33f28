apiVersion: bmclab/v1
kind: Scenario
name: unsent-restart-is-kept
description: A BMC drops out after its restart is recorded, and before it is sent. The request is not lost.
tags: [bmc, api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - name: restart
    fault: {name: slow, api: &spend {from: prod, verb: patch, object: BMC/node}, hold: true}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {api: *spend, since: restart}
  - fault: {name: away, request: {op: Read}, drop: true}
  - clear: slow
  - eventually: {object: BMC/node, match: {status: {lastResetTime: null}}, condition: {type: Reset, status: False, reason: NotSent}, within: 10s}
  - never: {request: {op: ResetManager}}
  - {name: back, clear: away}
  - eventually: {object: BMC/node, match: {metadata: {annotations: null}}, condition: {type: Reset, status: True}, since: back, within: 10s}
  - holds: {request: {op: ResetManager}, count: 1}
