apiVersion: bmclab/v1
kind: Scenario
name: task-list-outranks-task-ids
description: An update that the BMC lists as running is waited for, although the reply has named another task, its id was in use before, or it asks for a reset already.
tags: [firmware, faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--firmware-settle-time=300ms]}]
fleet:
  - {name: misnamed, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {name: reused, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {name: eager, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}

faults:
  - {name: eager, request: {bmc: eager, op: Read, path: "*/TaskService/Tasks/*"}, merge: {Messages: [{MessageId: Base.1.16.ResetRequired}]}}
  - {name: misnamed, request: {bmc: misnamed, op: Update}, merge: {"@odata.id": /redfish/v1/TaskService/Tasks/999}}
  - {name: lost, request: {bmc: reused, op: Update}, loseReply: true}
  - name: reused
    request: {bmc: reused, op: Read, path: /redfish/v1/TaskService/Tasks}
    merge: {Members: [{"@odata.id": /redfish/v1/TaskService/Tasks/1}], Members@odata.count: 1}

steps:
  - hardware: {bmc: &all [misnamed, reused, eager], do: holdUpdates}
  - each: {host: *all}
    steps:
      - {include: ../steps/update-unmanaged-bios.yaml, with: {host: "${each.host}"}}
  - name: opened
    annotate: {objects: UnmanagedServer, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSVersion/misnamed, match: {status: {upgradeTask: {URI: /redfish/v1/TaskService/Tasks/999}}}, since: opened}
  - eventually: {object: BIOSVersion/reused, expr: "object.status.state == 'Failed' || object.status.flash.phase == 'Running'"}
  - name: the task with the old id is taken up
    never: {object: BIOSVersion/reused, match: {status: {state: Failed}}}
  - eventually: {request: {bmc: eager, op: Update}}
  - name: the image is not taken for written
    never: {objects: BIOSVersion, match: {status: {flash: {phase: Staged}}}, any: true, for: 2s}
  - hardware: {bmc: *all, do: releaseUpdates}
  - eventually: {objects: BIOSVersion, condition: {type: Ready, reason: RebootRequired}, all: true}
  - holds: {request: {op: Update}, count: 3}
