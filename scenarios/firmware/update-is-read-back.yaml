apiVersion: bmclab/v1
kind: Scenario
name: update-is-read-back
description: An update whose reply is lost, wrong or cut off by a crash is found again on the BMC, and is not sent twice.
tags: [firmware, faults]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: lost, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", profile: dell, quirks: [task-awaits-boot]}
  - {name: error, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", profile: hpe}
  - {name: refused, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", profile: lenovo}
  - {name: no-tasks, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", profile: supermicro}
  - {name: no-inventory, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {name: busy, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {name: crash, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}

faults:
  - {name: lost, request: {bmc: [lost, no-tasks, no-inventory], op: Update}, loseReply: true}
  - {name: error, request: {bmc: error, op: Update}, status: 500, applied: true}
  - {name: refused, request: {bmc: refused, op: Update}, status: 400, applied: true}
  - {name: no-tasks, request: {bmc: no-tasks, path: "*/TaskService*"}, status: 404}
  - {name: no-inventory, request: {bmc: [no-inventory, crash], path: "*/FirmwareInventory*"}, status: 404}
  - {name: busy, request: {bmc: busy, op: Update}, status: 409, times: 1}
  - {name: crash, request: {bmc: crash, op: Update}, holdReply: true}

steps:
  - each: {host: [lost, error, refused, no-tasks, no-inventory, busy, crash]}
    steps:
      - {include: ../steps/update-unmanaged-bios.yaml, with: {host: "${each.host}"}}
  - annotate: {objects: UnmanagedServer, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {objects: BIOSVersion, condition: {type: Ready, reason: RebootRequired}, count: 6, within: 10s}
  - eventually: {request: {bmc: crash, op: Update}}
  - name: the intent is stored
    holds: {object: BIOSVersion/crash, match: {status: {flash: {phase: Requested}}}}
  - instance: {name: prod, do: kill}
  - clear: crash
  - instance: {name: prod, do: start}
  - eventually: {objects: BIOSVersion, condition: {type: Ready, reason: RebootRequired}, all: true, within: 10s}
  - host: {bmc: [lost, error, refused, no-tasks, no-inventory, busy, crash], do: reboot}
  - eventually: {objects: BIOSVersion, match: {status: {state: Completed}}, all: true}
  - holds: {request: {op: Update, applied: true}, count: 7}
  - never: {objects: BIOSVersion, match: {status: {state: Failed}}, any: true}
