apiVersion: bmclab/v1
kind: Scenario
name: task-list-outranks-task-ids
description: An update that the BMC lists as running is waited for, although the reply has named another task, or its id was in use before.
tags: [firmware, faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--firmware-settle-time=300ms]}]
fleet:
  - {name: misnamed, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {name: reused, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}

faults:
  - {name: misnamed, request: {bmc: misnamed, op: Update}, merge: {"@odata.id": /redfish/v1/TaskService/Tasks/999}}
  - {name: lost, request: {bmc: reused, op: Update}, loseReply: true}
  - name: reused
    request: {bmc: reused, op: Read, path: /redfish/v1/TaskService/Tasks}
    merge: {Members: [{"@odata.id": /redfish/v1/TaskService/Tasks/1}], Members@odata.count: 1}

steps:
  - hardware: {bmc: [misnamed, reused], do: holdUpdates}
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: misnamed}}
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: reused}}
  - name: opened
    annotate: {objects: UnmanagedServer, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSVersion/misnamed, match: {status: {upgradeTask: {URI: /redfish/v1/TaskService/Tasks/999}}}, since: opened}
  - eventually: {object: BIOSVersion/reused, expr: "object.status.state == 'Failed' || object.status.flash.phase == 'Running'"}
  - name: the task with the old id is taken up
    never: {object: BIOSVersion/reused, match: {status: {state: Failed}}}
  - name: the image is not taken for written
    never: {object: BIOSVersion/misnamed, match: {status: {flash: {phase: Staged}}}, for: 2s}
  - hardware: {bmc: [misnamed, reused], do: releaseUpdates}
  - eventually: {objects: BIOSVersion, condition: {type: Ready, reason: RebootRequired}, all: true}
  - holds: {request: {op: Update}, count: 2}
