apiVersion: bmclab/v1
kind: Scenario
name: each-reboot-needs-an-opening
description: The step of a flow that follows a reboot waits for the next opening.
tags: [unmanaged, sweep]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.1"
        settingsFlow:
          - {name: second, priority: 2, settings: {PxeRetryCount: 7, SriovEnabled: true}}
          - {name: first, priority: 1, settings: {ProcTurboMode: Disabled}}
  - include: ../steps/pass-the-gate.yaml
  - holds: {bmc: node, match: {pendingBios: {ProcTurboMode: Disabled, PxeRetryCount: null}}}
  - holds:
      object: BIOSSettings/tune
      match: {status: {flowState: [{name: first, flowState: InProgress}, {name: second, priority: 2, flowState: Pending}]}}
  - host: {bmc: node, do: reboot}
  - eventually:
      object: BIOSSettings/tune
      match: {status: {flowState: [{name: first, flowState: Applied}, {name: second, flowState: Pending}]}}
      condition: {type: Ready, reason: WaitingForGate}
  - include: ../steps/pass-the-gate.yaml
  - host: {bmc: node, do: reboot}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - holds: {bmc: node, match: {bios: {PxeRetryCount: 7, SriovEnabled: true}}}
  - holds: {request: {op: WriteBIOS}, count: 2}
