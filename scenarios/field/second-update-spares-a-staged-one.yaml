# Reported in https://github.com/ironcore-dev/metal-operator/pull/733
apiVersion: bmclab/v1
kind: Scenario
name: second-update-spares-a-staged-one
description: An update of the BMC waits while a BIOS is staged, which it would discard.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, quirks: update-drops-staged, enroll: unmanaged, power: On}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersion
      metadata: {name: node}
      spec: {unmanagedServerRef: {name: node}, version: "2.2", image: {URI: "https://images.invalid/bios-2.2.bin"}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: WaitingForGate}}
  - include: ../steps/pass-the-gate.yaml
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: RebootRequired}}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, reason: WaitingForGate}}
  - include: ../steps/pass-the-gate.yaml
  - eventually: {object: BMCVersion/node, condition: {type: Ready, reason: FirmwareStaged}}
  - holds: {request: {op: Update}, count: 1}
  - host: {bmc: node, do: reboot}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {biosVersion: "2.2", firmwareVersion: "7.1", updates: {installed: 2, failed: 0}}}
