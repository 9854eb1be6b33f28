apiVersion: bmclab/v1
kind: Scenario
name: failed-steps-are-taken-again
description: A read or a boot override that fails is tried again before the Server goes on, and an override that only looks right is written.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: running, owner: prod, power: On}
  - {name: disk, owner: prod, power: On}
  - {name: spent, owner: prod, power: On}
  - {name: simple, owner: prod, power: On}
  - {name: node, owner: prod}
faults:
  - {name: unarmed, request: {bmc: running, op: SetBoot}, status: 500, times: 1}
  - {name: drives, request: {bmc: running, op: Read, path: /redfish/v1/Systems/1/Storage/1/Drives/*}, status: 500, times: 1}
  - name: disk
    request: {bmc: disk, op: Read, path: &system /redfish/v1/Systems/1}
    merge: {Boot: {BootSourceOverrideEnabled: Once, BootSourceOverrideTarget: Hdd}}
  - name: spent
    request: {bmc: spent, op: Read, path: *system}
    merge: {Boot: {BootSourceOverrideEnabled: Disabled, BootSourceOverrideTarget: Pxe}}
  - {name: no-storage, request: {bmc: simple, op: Read, path: *system}, merge: {Storage: null}}
  - {name: simple, request: {bmc: simple, op: Read, path: /redfish/v1/Systems/1/SimpleStorage}, status: 500, times: 1}

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {request: {bmc: disk, op: SetBoot}}
  - eventually: {request: {bmc: spent, op: SetBoot}}
  - clear: disk
  - clear: spent
  - eventually: {objects: Server, match: {status: {state: Discovery}}, count: 4}
  - holds: {request: {bmc: running, op: SetBoot, applied: true}}
  - holds: {object: Server/running-system-0, expr: "size(object.status.storages[0].drives) == 2"}
  - holds: {object: Server/simple-system-0, match: {status: {storages: [{}]}}}

  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: Off}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}, policy: Enforced}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: InMaintenance}}
  - fault: {name: busy, request: {bmc: node, op: Read, path: /redfish/v1/Systems/1/Processors}, status: 500, times: 1}
  - fault: {name: new-part, request: {bmc: node, op: Read, path: /redfish/v1/Systems/1/Processors/*}, merge: {Model: Faster}}
  - delete: {object: ServerMaintenance/default/repair}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - holds: {object: Server/node-system-0, match: {status: {processors: [{model: Faster}]}}}

  - fault: {name: unread, request: {bmc: node, op: Read, path: *system}, status: 500}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: On}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, status: False}}
  - holds: {object: Server/node-system-0, condition: {type: Ready, reason: InternalServerError}}
  - clear: unread
  - eventually: {bmc: node, match: {power: On}}
