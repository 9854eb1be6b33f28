apiVersion: bmclab/v1
kind: Scenario
name: bmc-status-follows-the-manager
description: A BMC's status shows its manager, and whether that is Enabled, failing or out of reach.
tags: [bmc]
requires: [reference-behaviour]

grace: 15s # for the step in which the Endpoint has another MAC, and so holds no BMC
instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: node, owner: prod, enroll: unmanaged, firmwareVersion: "7"}
  - {name: managed, owner: prod, enroll: endpoint}
faults:
  - {name: serial, request: &manager {op: Read, path: /redfish/v1/Managers/BMC}, merge: {SerialNumber: S-1}}

steps:
  - eventually: {object: BMC/node, condition: {type: Ready, status: True}}
  - holds:
      object: BMC/node
      match:
        metadata: {finalizers: null}
        status:
          state: Enabled
          ip: "${bmc.node.ip}"
          manufacturer: bmclab
          model: Simulated Server BMC
          sku: BMC-0001
          serialNumber: S-1
          firmwareVersion: "7"
          powerState: On
  - clear: serial
  - eventually: {object: Server/managed-system-0, condition: {type: Ready, reason: Available}}
  - holds: {object: BMC/managed, match: {status: {ip: "${bmc.managed.ip}", macAddress: "${bmc.managed.mac}"}}, for: 500ms}
  - patch: {object: Endpoint/managed, merge: {spec: {macAddress: "02:00:00:00:00:01"}}}
  - eventually: {object: BMC/managed, match: {status: {macAddress: "02:00:00:00:00:01"}}, within: 10s}
  - patch: {object: Endpoint/managed, merge: {spec: {macAddress: "${bmc.managed.mac}"}}}

  - fault: {name: starting, request: *manager, merge: {Status: {State: Starting}, FirmwareVersion: "8"}}
  - label: {object: [BMC/node, BMC/managed], set: {look: again}}
  - eventually: {objects: BMC, match: {status: {firmwareVersion: "8"}}, count: 2}
  - holds: {object: BMC/node, match: {status: {state: Pending}}, condition: {type: Ready, status: False, reason: WaitingForBMC}}
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, reason: WaitingForBMC}}
  - fault: {name: broken, request: *manager, status: 500}
  - {name: failing, clear: starting}
  - eventually: {objects: BMC, condition: {type: Ready, reason: InternalServerError}, count: 2, since: failing}
  - name: without the flag, a failing BMC is not restarted
    holds: {objects: BMC, match: {status: {state: Error, lastResetTime: null}}, count: 2, for: 3s}
  - clear: broken
  - eventually: {object: BMC/node, match: {status: {state: Enabled}}, condition: {type: Ready, status: True}}
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}

  - patch: {object: BMC/node, merge: {spec: {bmcUUID: 00000000-0000-0000-0000-000000000000}}}
  - eventually: {object: BMC/node, expr: "object.status.conditions[0].observedGeneration == 2"}
  - holds: {object: BMC/node, match: {status: {state: Error}}, condition: {type: Ready, message: fits bmcUUID}}
  - delete: {object: BMCSecret/node}
  - eventually: {object: BMC/node, match: {status: {state: Pending}}, condition: {type: Ready, reason: NotFound}, within: 10s}
  - never: {request: {bmc: node, op: Write}}
  - never: {request: {path: /redfish/v1/EventService*}}
