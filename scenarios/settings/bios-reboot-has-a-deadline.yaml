apiVersion: bmclab/v1
kind: Scenario
name: bios-reboot-has-a-deadline
description: A host that will not reboot fails its settings, and each retry that the flag allows gets the whole time again.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--bios-setting-timeout=2s, --default-failed-auto-retry-count=1, --server-resync-interval=500ms]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - fault: {name: stuck, request: {op: Power}, status: 409}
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
  - eventually: {object: BIOSSettings/tune, match: {status: {failedAttempts: 1}}, condition: {type: Ready, reason: Rebooting}, since: tune}
  - eventually: {object: BIOSSettings/tune, match: {status: {failedAttempts: 2}}}
  - holds:
      object: BIOSSettings/tune
      match: {status: {state: Failed, failedAttempts: 2}}
      condition: {type: Ready, reason: SettingsTimedOut}
      for: 700ms
  - holds: {request: {op: WriteBIOS}, count: 1}
  - holds: {object: Server/node-system-0, match: {status: {state: Maintenance}}}
  - name: a new spec gets the whole time too
    patch: {object: BIOSSettings/tune, merge: {spec: {retryPolicy: {maxAttempts: 0}}}}
  - eventually:
      object: BIOSSettings/tune
      match: {status: {observedGeneration: 2, state: InProgress}}
      since: a new spec gets the whole time too
      within: 10s
