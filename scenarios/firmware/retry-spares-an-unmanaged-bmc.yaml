apiVersion: bmclab/v1
kind: Scenario
name: retry-spares-an-unmanaged-bmc
description: The BMC of an unmanaged host is not restarted to recover from a failed task, and the next attempt needs an opening of its own.
tags: [firmware, unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--default-failed-auto-retry-count=1, --server-resync-interval=300ms]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", quirks: [update-stalls]}]

steps:
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: node}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: WaitingForGate}}
  - name: the gate stays open, as after a crash
    fault: {name: closing, api: {from: prod, verb: patch, object: UnmanagedServer/node}, status: 500, skip: 1}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSVersion/node, match: {status: {failedAttempts: 1}}, condition: {type: Ready, reason: WaitingForGate}, within: 10s}
  - holds: {request: {op: Update}, count: 1}
  - clear: closing
  - eventually: {object: UnmanagedServer/node, match: {metadata: {annotations: null}}}

  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSVersion/node, match: {status: {state: Failed, failedAttempts: 2}}, condition: {type: Ready, reason: UpgradeTaskFailed}, within: 10s}
  - never: {request: {op: ResetManager}}
