# Reported in Ironic's release note fix-node-info-fwupdate
apiVersion: bmclab/v1
kind: Scenario
name: no-reboot-loop-after-a-crash
description: An operator that is killed while the host tests its new BIOS does not reboot it again.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, quirks: slow-post}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - {include: ../steps/flash-bios.yaml, with: {bmc: node, image: bios-9.1.bin}}
  - eventually: {object: BIOSVersion/node, match: {status: {flash: {phase: Verifying}}}}
  - name: crash
    instance: {name: prod, do: kill}
  - instance: {name: prod, do: start}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {biosVersion: "9.1", updates: {installed: 1, failed: 0}}}
  - holds: {request: {op: Update}, count: 1}
  - name: once for the discovery, once for the maintenance and once for the image
    holds: {request: {op: Power, body: {ResetType: ["On", ForceRestart, GracefulRestart]}}, count: {max: 3}}
