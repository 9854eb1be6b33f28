apiVersion: bmclab/v1
kind: Scenario
name: update-is-taken-over
description: An update that metal-operator has left, at any point, is finished without a second flash or a second reboot. One that has failed there stays failed.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--firmware-settle-time=500ms]}]
fleet:
  - {name: running, owner: prod, biosVersion: "2.1"}
  - {name: unrecorded, owner: prod, biosVersion: "2.1"}
  - {name: staged, owner: prod, biosVersion: "2.1"}
  - {name: switched-off, owner: prod, biosVersion: "2.1"}
  - {name: failed, owner: prod, biosVersion: "2.1"}
  - {name: unsent, owner: prod, biosVersion: "2.1"}

# Without an inventory, only the conditions and the tasks say what was flashed.
faults: [{name: no-inventory, request: {path: "*/FirmwareInventory*"}, status: 404}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 6}
  - hardware: {bmc: &begun [running, unrecorded, staged, switched-off, failed], do: holdUpdates}
  - each: {bmc: *begun}
    steps:
      - {include: ../steps/update-bios.yaml, with: {bmc: "${each.bmc}"}}
  - eventually: {objects: BIOSVersion, match: {status: {flash: {phase: Running}}}, count: 5}
  - instance: {name: prod, do: stop}
  - {include: ../steps/update-bios.yaml, with: {bmc: unsent}}
  - annotate: {objects: BMC, set: {metal.ironcore.dev/flashing: null}}
  - hardware: {bmc: [unrecorded, staged, switched-off], do: releaseUpdates}
  - hardware: {bmc: failed, do: failUpdate}
  - patch: {object: ServerMaintenance/default/switched-off, merge: {spec: {serverPower: Off}}}
  - host: {bmc: switched-off, do: powerOff}

  - name: each status is as metal-operator writes it
    each:
      left:
        - name: unsent
          state: InProgress
          task: null
          conditions: [&reset {type: ResetIssued, status: "True", reason: ResetIssued, message: "", lastTransitionTime: &then "2020-01-01T00:00:00Z"}]
        - {name: unrecorded, state: InProgress, task: null, conditions: [*reset]}
        - name: running
          state: InProgress
          task: &task {URI: /redfish/v1/TaskService/Tasks/1}
          conditions: [*reset, &issued {type: VersionUpgradeIssued, status: "True", reason: UpgradeIssued, message: "", lastTransitionTime: *then}]
        - name: staged
          state: InProgress
          task: *task
          conditions: [*reset, *issued, &done {type: VersionUpgradeCompleted, status: "True", reason: UpgradeTaskCompleted, message: "", lastTransitionTime: *then}]
        - name: switched-off
          state: InProgress
          task: *task
          conditions: [*reset, *issued, *done, {type: VersionUpgradePowerOff, status: "True", reason: RebootPowerOff, message: "", lastTransitionTime: *then}]
        - {name: failed, state: Failed, task: *task, conditions: [*reset, *issued, {<<: *done, reason: UpgradeTaskFailed}]}
    steps:
      - patch:
          object: "BIOSVersion/${each.left.name}"
          merge:
            spec: {serverMaintenanceRef: {namespace: default, name: "${each.left.name}"}}
            status: {state: "${each.left.state}", flash: null, upgradeTask: "${each.left.task}", conditions: "${each.left.conditions}"}

  - name: take-over
    instance: {name: prod, do: start}
  - eventually: {object: BIOSVersion/running, condition: {type: Ready, reason: Flashing}}
  - eventually: {object: BMC/running, expr: "'metal.ironcore.dev/flashing' in object.metadata.annotations", within: 10s}
  - hardware: {bmc: running, do: releaseUpdates}
  - eventually: {objects: BIOSVersion, match: {status: {state: Completed}}, count: 5, within: 10s}
  - holds: {object: BIOSVersion/failed, match: {status: {state: Failed}}, condition: {type: Ready, reason: UpgradeTaskFailed}}
  - holds: {request: {op: Update}, count: 1, since: take-over}
  - holds: {request: {op: Update, bmc: unsent}}
  - eventually: {objects: ServerMaintenance, count: 1}
