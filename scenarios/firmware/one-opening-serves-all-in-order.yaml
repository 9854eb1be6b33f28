apiVersion: bmclab/v1
kind: Scenario
name: one-opening-serves-all-in-order
description: The BMC's firmware, the BIOS and its settings take turns at one gate. None closes it on the others.
tags: [firmware, unmanaged, core, sweep]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", firmwareVersion: "7.0"}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.2"
        settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "555"}}]
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: node}}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, reason: WaitingForGate}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: WaitingForGate}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: VersionUpdatePending}}
  - never: {request: {op: Write}}

  - include: ../steps/pass-the-gate.yaml
  - name: the first opening has served both
    holds: {object: BMCVersion/node, match: {status: {state: Completed}}}
  - holds: {object: BIOSVersion/node, match: {status: {state: InProgress}}, condition: {type: Ready, reason: RebootRequired}}
  - holds:
      sequence:
        - request: {op: Update, body: {ImageURI: "https://images.invalid/bmc-7.1.bin"}}
        - request: {op: Update, body: {ImageURI: "https://images.invalid/bios-2.2.bin"}}
  - host: {bmc: node, do: reboot}
  - eventually: {object: BIOSVersion/node, match: {status: {state: Completed}}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}

  - name: the firmware has nothing to do, and leaves the next opening to the settings
    include: ../steps/pass-the-gate.yaml
  - holds: {bmc: node, match: {biosVersion: "2.2", firmwareVersion: "7.1", bios: {AdminPhone: "555"}}}
  - holds: {request: {op: Update, applied: true}, count: 2}
