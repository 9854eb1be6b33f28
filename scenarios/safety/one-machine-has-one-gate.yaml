apiVersion: bmclab/v1
kind: Scenario
name: one-machine-has-one-gate
description: A second UnmanagedServer for a host opens no gate. A Server yields to one at another address, and a new BMC to an External one.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: theirs, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {name: ours, owner: prod}
  - {name: far, enroll: none}
  - {name: bare, owner: prod, enroll: unmanaged, power: On}
  - {name: behind, enroll: none, power: On}
faults:
  - {name: far, request: {bmc: far, op: Read, path: /redfish/v1/Systems/1}, merge: {UUID: "${bmc.ours.uuid}"}}
  - {name: behind, request: {bmc: behind, op: Read, path: /redfish/v1/Systems/1}, merge: {UUID: "${bmc.bare.uuid}"}}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: UnmanagedServer, metadata: {name: node}, spec: {bmcRef: {name: theirs}}}
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready}}
  - include: ../steps/tune-unmanaged-node.yaml
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready}}
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: Conflict, message: UnmanagedServer "theirs"}}
  - never: {request: {op: WriteBIOS}}
  - delete: {object: [BIOSSettings/tune, UnmanagedServer/theirs]}
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}, within: 10s}

  - eventually: {object: Server/ours-system-0, condition: {type: Ready, reason: Available}}
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: far}, stringData: {username: "${bmc.far.username}", password: "${bmc.far.password}"}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: UnmanagedServer
        metadata: {name: far}
        spec: {bmc: {address: "${bmc.far.ip}", protocol: {name: Redfish, port: "${bmc.far.port}"}, bmcSecretRef: {name: far}}}
  - eventually: {object: Server/ours-system-0, condition: {type: Ready, reason: Conflict, message: UnmanagedServer "far"}, within: 10s}

  - delete: {object: UnmanagedServer/bare}
  - {include: ../steps/enroll.yaml, with: {bmc: behind, as: behind}}
  - eventually: {object: BMC/behind, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.reason != 'NotFound')"}
  - holds: {object: BMC/behind, condition: {type: Ready, reason: Conflict, message: BMC "bare"}}
  - never: {objects: Server, count: {min: 2}}
