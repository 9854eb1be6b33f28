# Unit tests for `promtool test rules`. alerts_test.go writes rules.yaml from the shipped PrometheusRule.
rule_files: [rules.yaml]
evaluation_interval: 1m

tests:
  - name: shards with one leader each, one of which fails over, raise nothing
    interval: 1m
    input_series:
      - {series: 'metal_build_info{instance_scope="a", pod="0"}', values: 1x10 stale}
      - {series: 'metal_build_info{instance_scope="a", pod="1"}', values: 1x60}
      - {series: 'metal_owned_objects{instance_scope="a", pod="1", kind="BMC"}', values: 3x60}
      - {series: 'controller_runtime_max_concurrent_reconciles{instance_scope="a", pod="0", controller="bmc"}', values: 5x10 stale}
      - {series: 'controller_runtime_max_concurrent_reconciles{instance_scope="a", pod="1", controller="bmc"}', values: _x14 5x46}
      - {series: 'metal_build_info{instance_scope="b", pod="2"}', values: 1x60}
      - {series: 'controller_runtime_max_concurrent_reconciles{instance_scope="b", pod="2", controller="bmc"}', values: 5x60}
    promql_expr_test:
      - {eval_time: 60m, expr: 'max_over_time(ALERTS{alertstate="firing"}[1h])', exp_samples: []}

  - name: replicas run and none leads, whatever other shards and other operators do
    interval: 1m
    input_series:
      - {series: 'metal_build_info{instance_scope="a", pod="0"}', values: 1x30}
      - {series: 'metal_build_info{instance_scope="a", pod="1"}', values: 1x30}
      - {series: 'controller_runtime_max_concurrent_reconciles{instance_scope="a", pod="1", controller="bmc"}', values: _x20 5x10}
      - {series: 'metal_build_info{instance_scope="b", pod="2"}', values: 1x30}
      - {series: 'controller_runtime_max_concurrent_reconciles{instance_scope="b", pod="2", controller="bmc"}', values: 5x30}
      - {series: 'controller_runtime_max_concurrent_reconciles{pod="other", controller="bmc"}', values: 5x30}
    alert_rule_test:
      - {eval_time: 4m, alertname: MetalShardWithoutLeader}
      - eval_time: 6m
        alertname: MetalShardWithoutLeader
        exp_alerts: &leaderless
          - exp_labels: {severity: critical, instance_scope: a}
            exp_annotations:
              summary: No replica works on the shard a.
              description: Its claims, maintenances and deletions wait. Look at its pods, and run `kubectl metal status`.
      - {eval_time: 21m, alertname: MetalShardWithoutLeader}

  - name: all pods are gone, of a shard with objects and of one that was emptied
    interval: 1m
    input_series:
      - {series: 'metal_owned_objects{instance_scope="a", pod="0", kind="BMC"}', values: 3x10 stale}
      - {series: 'controller_runtime_max_concurrent_reconciles{instance_scope="a", pod="0", controller="bmc"}', values: 5x10 stale}
      - {series: 'metal_owned_objects{instance_scope="emptied", pod="earlier", kind="BMC"}', values: 3x3 stale}
      - {series: 'metal_owned_objects{instance_scope="emptied", pod="1", kind="BMC"}', values: 3x5 0x4 stale}
      - {series: 'controller_runtime_max_concurrent_reconciles{instance_scope="emptied", pod="1", controller="bmc"}', values: 5x10 stale}
    alert_rule_test:
      - {eval_time: 14m, alertname: MetalShardWithoutLeader}
      - {eval_time: 17m, alertname: MetalShardWithoutLeader, exp_alerts: *leaderless}
      - {eval_time: 23h, alertname: MetalShardWithoutLeader, exp_alerts: *leaderless}
      - {eval_time: 25h, alertname: MetalShardWithoutLeader}
      - {eval_time: 24m, alertname: MetalOperatorAbsent}
      - eval_time: 25h
        alertname: MetalOperatorAbsent
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Prometheus gets metrics from no instance of metal-operator.
              description: No instance runs, or none is scraped. `kubectl metal status` tells which.

  - name: a BMC fails for good, through a new reason and a new pod; another restarts; a third only lacks a resource
    interval: 1m
    input_series:
      - {series: 'metal_bmc_failing{instance_scope="a", pod="0", object="BMC/dead", reason="InternalServerError"}', values: 1x6 stale}
      - {series: 'metal_bmc_failing{instance_scope="a", pod="1", object="BMC/dead", reason="ConnectionFailed"}', values: _x9 1x21 stale}
      - {series: 'metal_bmc_failing{instance_scope="a", pod="0", object="BMC/restarts", reason="ConnectionFailed"}', values: 1x8 stale}
      - {series: 'metal_bmc_request_errors_total{instance_scope="a", pod="0", address="192.0.2.1:443"}', values: 0+10x40}
    alert_rule_test:
      - {eval_time: 14m, alertname: MetalBMCFailing}
      - eval_time: 15m
        alertname: MetalBMCFailing
        exp_alerts: &failing
          - exp_labels: {severity: warning, instance_scope: a, object: BMC/dead}
            exp_annotations:
              summary: Requests for BMC/dead have been failing for ten minutes or more.
              description: Its hosts cannot be switched or configured. `kubectl metal status` has the error.
      - {eval_time: 37m, alertname: MetalBMCFailing}

  - name: a BMC fails every third minute
    interval: 1m
    input_series:
      - series: 'metal_bmc_failing{instance_scope="a", object="BMC/dead", reason="ConnectionFailed"}'
        values: 1 stale _ 1 stale _ 1 stale _ 1 stale _ 1 stale _ 1 stale
    alert_rule_test:
      - {eval_time: 16m, alertname: MetalBMCFailing, exp_alerts: *failing}

  - name: one gate is left open, as two replicas see it, and one is used twice
    interval: 1m
    input_series:
      - {series: 'metal_gate_open{instance_scope="a", pod="0", object="UnmanagedServer/left"}', values: 1x40 stale}
      - {series: 'metal_gate_open{instance_scope="a", pod="1", object="UnmanagedServer/left"}', values: 1x40 stale}
      - {series: 'metal_gate_open{instance_scope="a", pod="0", object="UnmanagedServer/used"}', values: 1x15 stale _x5 1x15 stale}
    alert_rule_test:
      - {eval_time: 29m, alertname: MetalGateLeftOpen}
      - eval_time: 31m
        alertname: MetalGateLeftOpen
        exp_alerts:
          - exp_labels: {severity: warning, instance_scope: a, object: UnmanagedServer/left}
            exp_annotations:
              summary: The gate of UnmanagedServer/left has been open for about half an hour or more.
              description: BIOS values can be staged on the host at any time. `kubectl metal status` says what it waits for.
      - {eval_time: 44m, alertname: MetalGateLeftOpen}

  - name: one move is cut short, and one ends
    interval: 1m
    input_series:
      - {series: 'metal_moving_objects{instance_scope="a"}', values: 4x20}
      - {series: 'metal_moving_objects{instance_scope="b"}', values: 4x5 0x15}
    alert_rule_test:
      - {eval_time: 14m, alertname: MetalMoveUnfinished}
      - eval_time: 16m
        alertname: MetalMoveUnfinished
        exp_alerts:
          - exp_labels: {severity: warning, instance_scope: a}
            exp_annotations:
              summary: A move has kept objects of the shard a out of work for 15 minutes.
              description: No instance serves them. `kubectl metal status` lists them; run the move again.

  - name: one update stays failed and halts its rollout, and one is retried
    interval: 1m
    input_series:
      - {series: 'metal_firmware_failed{instance_scope="a", object="BIOSVersion/bad", reason="UpgradeTaskFailed"}', values: 1x20}
      - {series: 'metal_firmware_failed{instance_scope="a", object="BIOSVersion/retried", reason="UpgradeTaskFailed"}', values: 1x3 stale}
      - {series: 'metal_rollout_halted{instance_scope="a", object="BIOSVersionSet/all"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: MetalFirmwareUpdateFailed}
      - {eval_time: 9m, alertname: MetalRolloutHalted}
      - eval_time: 11m
        alertname: MetalFirmwareUpdateFailed
        exp_alerts:
          - exp_labels: {severity: warning, instance_scope: a, object: BIOSVersion/bad}
            exp_annotations:
              summary: The update BIOSVersion/bad has failed.
              description: Its hosts may be kept in maintenance. `kubectl metal status` has the reason.
      - eval_time: 11m
        alertname: MetalRolloutHalted
        exp_alerts:
          - exp_labels: {severity: warning, instance_scope: a, object: BIOSVersionSet/all}
            exp_annotations:
              summary: The rollout of BIOSVersionSet/all has halted.
              description: Too many children have failed, and no further one starts. `kubectl metal status` names them.
