# Reported in Ironic's release note fix-firmware-update-when-task-remains-running
apiVersion: bmclab/v1
kind: Scenario
name: task-state-outranks-the-monitor
description: A monitor that answers 200 for a running task does not get the host rebooted.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, quirks: monitor-ends-early}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - name: running
    eventually: {object: BIOSVersion/node, match: {status: {upgradeTask: {state: Running}}}}
  - eventually: {request: {op: Read, path: "/redfish/v1/TaskService/*/1", status: 200}, since: running, count: {min: 2}}
  - holds: {object: BIOSVersion/node, condition: {type: Ready, reason: Flashing}}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {biosVersion: "2.2", updates: {installed: 1, failed: 0}}}
