apiVersion: bmclab/v1
kind: OperatorProfile
name: bmclab
description: The operator that comes with bmclab.

always:
  args:
    - --probe-image=probe.invalid/probe:lab
    - --probe-os-image=probe.invalid/os:lab
    - --protocol=https
    - --server-resync-interval=2s
    - --power-polling-interval=250ms
    - --power-polling-timeout=${powerTimeout}
    - --resource-polling-interval=250ms
  # Not a flag, since an operator that does not know it would not start.
  env: {FIRMWARE_SETTLE_TIME: "${powerTimeout}"}
local:
  args:
    - --registry-url=http://${registry.address}
    - --registry-port=${registry.port}
    - --metrics-bind-address=0
    - --health-probe-bind-address=0
metrics: {args: ["--metrics-bind-address=${value}", --metrics-secure=false]}

macDatabase: {args: ["--mac-prefixes-file=${value}"]}
watchFilter: {args: ["--watch-filter=${value}"]}
labelSelector: {args: ["--watch-label-selector=${value}"]}
expression: {args: ["--watch-expression=${value}"]}
scopeAnnotation: {env: {ENABLE_ANNOTATION_SCOPING: "true", SCOPE_ANNOTATION: "${value}"}}
election:
  args: [--leader-elect, --leader-elect-lease-duration=5s, --leader-elect-renew-deadline=4s, --leader-elect-retry-period=500ms]

supports: [move, drain, ready-conditions, validation, machine-pinning, reference-behaviour]
