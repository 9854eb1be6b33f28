apiVersion: bmclab/v1
kind: Scenario
name: unknown-update-is-not-repeated
description: Where the BMC shows nothing of a request, only the operation retry sends it again. One that arrives late is taken up.
tags: [firmware, faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--firmware-settle-time=500ms, --bmc-request-timeout=1s, --default-failed-auto-retry-count=3, --server-resync-interval=300ms]}]
fleet:
  - {name: dropped, owner: prod, biosVersion: "2.1"}
  - {name: late, owner: prod, biosVersion: "2.1"}
  - {name: unavailable, owner: prod, biosVersion: "2.1"}

faults:
  - {name: dropped, request: {bmc: dropped, op: Update}, drop: true, times: 1}
  - {name: late, request: {bmc: late, op: Update}, hold: true}
  - {name: unavailable, request: {bmc: unavailable, op: Update}, status: 503, body: <html>503</html>, times: 1}

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 3}
  - {name: asked, include: ../steps/update-bios.yaml, with: {bmc: dropped}}
  - eventually: {object: BIOSVersion/dropped, match: {status: {state: Failed}}, condition: {type: Ready, reason: OutcomeUnknown}, since: asked, within: 10s}
  - name: an edit that leaves the image as it is asks for nothing
    patch: {object: BIOSVersion/dropped, merge: {spec: {retryPolicy: {maxAttempts: 5}}}}
  - eventually: {object: BIOSVersion/dropped, condition: {type: Ready, current: true}}
  - name: neither the budget nor the edit has begun another attempt
    holds: &unknown {object: BIOSVersion/dropped, match: {status: {state: Failed}}, condition: {type: Ready, reason: OutcomeUnknown}}

  - {include: ../steps/update-bios.yaml, with: {bmc: unavailable}}
  - {include: ../steps/update-bios.yaml, with: {bmc: late}}
  - eventually: {<<: *unknown, object: BIOSVersion/late, within: 10s}
  - name: a 503 that gives no reason is no refusal
    eventually: {<<: *unknown, object: BIOSVersion/unavailable, within: 10s}
  - clear: late
  - eventually: {object: BIOSVersion/late, match: {status: {state: Completed}}, within: 10s}
  - holds: {request: {op: Update}, count: 3}
  - name: the host stays in maintenance
    holds: {object: Server/dropped-system-0, match: {status: {state: Maintenance}}}

  - annotate: {object: BIOSVersion/dropped, set: {metal.ironcore.dev/operation: retry}}
  - eventually: {object: BIOSVersion/dropped, match: {status: {state: Completed}}, within: 10s}
  - holds: {request: {op: Update}, count: 4}
