# Reported in Ironic's release note prevent-power-sync-from-interfering-fwup
apiVersion: bmclab/v1
kind: Scenario
name: power-waits-for-the-flash
description: A power operation and a restart of the BMC that are asked for during a flash wait for its end.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, quirks: slow-flash}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/flash-bios.yaml, with: {bmc: node, image: bios-9.1.bin}}
  - eventually: {bmc: node, match: {updates: {writing: 1}}}
  - name: asked
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: hard-restart-server}}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: Server/node-system-0, expr: "object.status.conditions.exists(c, c.reason == 'Flashing')"}
  - eventually: {object: BMC/node, expr: "object.status.conditions.exists(c, c.reason == 'Flashing')"}
  - never: {request: {op: [Power, ResetManager]}, since: asked}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - eventually: {request: {op: ResetManager}, since: asked}
  - holds: {bmc: node, match: {biosVersion: "9.1", updates: {installed: 1, failed: 0}}}
