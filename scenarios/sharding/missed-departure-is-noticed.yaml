apiVersion: bmclab/v1
kind: Scenario
name: missed-departure-is-noticed
description: An instance whose watch expires over the moment when a BMC left its scope lets go of that BMC, and keeps the others.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod, scopeAnnotation: "", args: [--server-resync-interval=1h]}]
fleet:
  - {name: leaving, owner: prod, enroll: unmanaged}
  - {name: staying, owner: prod, enroll: unmanaged}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BMC}, hold: true}
  - annotate: {object: BMC/leaving, set: {metal.ironcore.dev/scope: test}}
  - holds: {bmc: leaving, match: {sessions: 1}, for: 300ms}
  - fault: {name: gone, api: {from: prod, verb: watch, kind: BMC}, expire: true, times: 1}
  - clear: stale
  - eventually: {bmc: leaving, match: {sessions: 0}}
  - never: {request: {bmc: staying, op: Logout}}
  - delete: {object: BMC/staying}
  - eventually: {bmc: staying, match: {sessions: 0}}
