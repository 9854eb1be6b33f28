# Reported in Ironic's release note prevent-power-sync-from-interfering-fwup
apiVersion: bmclab/v1
kind: Scenario
name: power-waits-for-the-flash
description: A host whose wanted power changes during a flash keeps its power until the image is written.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, quirks: slow-flash}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - eventually: {bmc: node, match: {updates: {writing: 1}}}
  - name: asked
    patch: {object: ServerMaintenance/default/node, merge: {spec: {serverPower: Off}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Flashing}}
  - never: {request: {op: Power}, since: asked}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {biosVersion: "2.2", updates: {installed: 1, failed: 0}}}
