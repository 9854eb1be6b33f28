apiVersion: bmclab/v1
kind: Scenario
name: bios-value-comes-into-force
description: BIOSSettings change a value of a claimed host, which then runs again with no maintenance left.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: lenovo, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenancePolicy: Enforced
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - eventually: {settled: 1s}
  - holds: {bmc: node, match: {power: On, bios: {ProcTurboMode: Disabled}}}
