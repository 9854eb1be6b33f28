apiVersion: bmclab/v1
kind: Scenario
name: staged-image-is-not-disturbed
description: An update waits while another image is staged, and uses its own if that is staged already.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=300ms]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, profile: lenovo, biosVersion: "2.1", firmwareVersion: "7.0", quirks: [update-drops-staged]}]

steps:
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: node}}
  - include: ../steps/pass-the-gate.yaml
  - delete: {object: BIOSVersion/node}
  - eventually: {objects: Event, match: {reason: LeftBehind}, any: true, within: 10s}
  - eventually: {object: BIOSVersion/node, exists: false}

  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: node}}
  - include: ../steps/pass-the-gate.yaml
  - holds: {request: {op: Update}, count: 1}
  - holds: {object: BMCVersion/node, condition: {type: Ready, reason: FirmwareStaged, message: UEFI-Pending}}
  - holds: {object: BIOSVersion/node, condition: {type: Ready, reason: RebootRequired}}

  - host: {bmc: node, do: reboot}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, reason: WaitingForGate}}
  - include: ../steps/pass-the-gate.yaml
  - holds: {bmc: node, match: {biosVersion: "2.2", firmwareVersion: "7.1"}}
