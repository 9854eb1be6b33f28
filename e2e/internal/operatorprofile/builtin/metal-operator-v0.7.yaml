apiVersion: bmclab/v1
kind: OperatorProfile
name: metal-operator-v0.7
description: ironcore-dev/metal-operator v0.7.0.

always:
  args:
    - --probe-image=probe.invalid/probe:lab
    - --probe-os-image=probe.invalid/os:lab
    - --protocol=https
    - --server-resync-interval=2s
    - --power-polling-interval=250ms
    - --power-polling-timeout=${powerTimeout}
    - --resource-polling-interval=250ms
    - --registry-resync-interval=500ms
    - --maintenance-resync-interval=1s
    - --bmc-reset-resync-interval=1s
    - --bmc-reset-waiting-interval=2s
  env: {ENABLE_WEBHOOKS: "false"}
local:
  args:
    - --registry-url=http://${registry.address}
    - --registry-port=${registry.port}
    - --metrics-bind-address=0
    - --health-probe-bind-address=0
    - --discovery-ignition-path=${files}/ignition.yaml
metrics: {args: ["--metrics-bind-address=${value}", --metrics-secure=false]}
files:
  # It has no template built in. The lab's boot service reads only the registry's URL from the result.
  ignition.yaml: |
    probe: {{.Image}} {{.Flags}}

macDatabase: {args: ["--mac-prefixes-file=${value}"]}
# There is no election: outside a pod, it finds no namespace for its lease.

flags:
  - --bios-setting-timeout
  - --bmc-failure-reset-delay
  - --bmc-reset-waiting-interval
  - --default-failed-auto-retry-count
  - --discovery-timeout
  - --enforce-first-boot
  - --enforce-power-off
  - --event-port
  - --event-url
  - --manager-namespace
  - --power-polling-interval
  - --power-polling-timeout
  - --registry-data-max-age
  - --server-claim-max-concurrent-reconciles
  - --server-max-concurrent-reconciles
  - --server-resync-interval
  - --skip-cert-validation
