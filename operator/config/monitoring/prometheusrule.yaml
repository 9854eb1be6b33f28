# docs/on-call.md says what to do for each alert.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: metal-operator
  namespace: metal-operator-system
spec:
  groups:
    - name: metal-operator
      rules:
        # Every replica counts the same objects, so the largest count is the shard's.
        - record: instance_scope:metal_owned_objects:sum
          expr: sum by (instance_scope) (max by (instance_scope, kind) (metal_owned_objects))

        # A replica starts its controllers only once it leads, or at once if there is no election.
        - record: instance_scope:metal_leaders:count
          expr: |
            count by (instance_scope) (
              controller_runtime_max_concurrent_reconciles{controller="bmc", instance_scope!=""}
            )

        # A shard whose pods are all gone has no series. It is remembered for a day, unless it was emptied first.
        - alert: MetalShardWithoutLeader
          expr: |
            (
              count by (instance_scope) (metal_build_info)
              or
              last_over_time(instance_scope:metal_owned_objects:sum[1d]) > 0
            )
            unless on (instance_scope) instance_scope:metal_leaders:count
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica works on the shard {{ $labels.instance_scope }}.
            description: Its claims, maintenances and deletions wait. Look at its pods, and run `kubectl metal status`.

        # The alert above needs to have seen a shard. This one does not.
        - alert: MetalOperatorAbsent
          expr: absent(metal_owned_objects)
          for: 15m
          labels: {severity: critical}
          annotations:
            summary: Prometheus gets metrics from no instance of metal-operator.
            description: No instance runs, or none is scraped. `kubectl metal status` tells which.

        # The range bridges a restart of the operator, and the good moments of a BMC that comes and goes.
        - alert: MetalBMCFailing
          expr: max by (instance_scope, object) (max_over_time(metal_bmc_failing[5m]))
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Requests for {{ $labels.object }} have been failing for ten minutes or more.
            description: Its hosts cannot be switched or configured. `kubectl metal status` has the error.

        - alert: MetalGateLeftOpen
          expr: max by (instance_scope, object) (max_over_time(metal_gate_open[2m]))
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: The gate of {{ $labels.object }} has been open for about half an hour or more.
            description: BIOS values can be staged on the host at any time. `kubectl metal status` says what it waits for.

        # What is being moved keeps its last status, so nothing else shows a move that was cut short.
        - alert: MetalMoveUnfinished
          expr: max by (instance_scope) (metal_moving_objects) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: A move has kept objects of the shard {{ $labels.instance_scope }} out of work for 15 minutes.
            description: No instance serves them. `kubectl metal status` lists them; run the move again.

        # The wait outlasts an automatic retry's start.
        - alert: MetalFirmwareUpdateFailed
          expr: max by (instance_scope, object) (metal_firmware_failed)
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The update {{ $labels.object }} has failed.
            description: Its hosts may be kept in maintenance. `kubectl metal status` has the reason.

        - alert: MetalRolloutHalted
          expr: max by (instance_scope, object) (metal_rollout_halted)
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The rollout of {{ $labels.object }} has halted.
            description: Too many children have failed, and no further one starts. `kubectl metal status` names them.
