apiVersion: bmclab/v1
kind: Scenario
name: bios-survives-crashes
description: Killed at the write and again at the shutdown, the operator still stages once and reboots once.
tags: [settings, portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - fault: {name: write, request: {op: WriteBIOS}, holdReply: true}
  - fault: {name: shutdown, request: {op: Power}, holdReply: true, times: 1}
  - name: tune
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenancePolicy: Enforced
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {request: {op: WriteBIOS, applied: true}}
  - instance: {name: prod, do: kill}
  - clear: write
  - instance: {name: prod, do: start}
  - eventually: {request: {op: Power, applied: true}, since: tune}
  - instance: {name: prod, do: kill}
  - clear: shutdown
  - instance: {name: prod, do: start}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On}}}
  - holds: {request: {op: WriteBIOS}, count: 1}
  - holds: {request: {op: Power}, since: tune, count: 2}
