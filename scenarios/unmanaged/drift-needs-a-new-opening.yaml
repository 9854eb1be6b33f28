apiVersion: bmclab/v1
kind: Scenario
name: drift-needs-a-new-opening
description: A value that takes effect at once is Applied with no reboot, and its later drift waits for the gate again.
tags: [unmanaged]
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
        settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "112"}}]
  - include: ../steps/pass-the-gate.yaml
  - holds: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - host: {bmc: node, bios: {AdminPhone: "999"}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - holds: {request: {op: WriteBIOS}, count: 1}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {bmc: node, match: {bios: {AdminPhone: "112"}}}
