apiVersion: bmclab/v1
kind: Scenario
name: stranger-gets-nothing
description: Another machine at the address gets no account, setting, subscription or BIOS value, even once a status is lost or a Server is deleted.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--event-url=http://192.0.2.1:10001, --event-port=0, --server-resync-interval=500ms]}]
fleet:
  - {name: ours, owner: prod, firmwareVersion: "7"}
  - {name: theirs, owner: prod, enroll: unmanaged}
  - {name: node, enroll: none, biosVersion: "2.1"}

steps:
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: node}, stringData: {username: "${bmc.node.username}", password: "${bmc.node.password}"}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: UnmanagedServer
        metadata: {name: node}
        spec: {bmc: {address: "${bmc.node.ip}", protocol: {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: node}}}
  - {include: ../steps/add-user.yaml, with: {bmc: ours, user: robot}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: LoginVerified}}
  - eventually: {object: Server/ours-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - eventually: {objects: BMC, condition: {type: Subscribed, status: True}, count: 2}

  - name: swap
    hardware: {bmc: [ours, theirs, node], do: replace}
  - include: ../steps/tune-unmanaged-node.yaml
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSettings, metadata: {name: tag}, spec: {BMCRef: {name: ours}, version: "7", settings: {"PATCH /redfish/v1/Managers/BMC": '{"ServiceIdentification": "a"}'}}}
  - each: {object: [BMC/ours, BMC/theirs, Server/ours-system-0, UnmanagedServer/theirs, BMCUser/robot]}
    steps:
      - eventually: {object: "${each.object}", condition: {type: Ready, reason: UnknownSystem, message: annotate BMC}, within: 10s}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: UnknownSystem, message: annotate UnmanagedServer "node"}, within: 10s}

  - name: delete
    delete: {object: Server/ours-system-0}
  - eventually: {object: Server/ours-system-0, exists: false, since: delete}
  - holds: &strangers {objects: BMC, condition: {type: Ready, reason: UnknownSystem}, count: 2, for: 2500ms}
  - patch: {object: BMC/theirs, merge: {status: null}}
  - eventually: {objects: BMC, condition: {type: Ready}, count: 2}
  - holds: {<<: *strangers, for: 0s}

  - name: a deletion does not wait for the machine to come back
    delete: {object: BMCUser/robot}
  - eventually: {object: BMCUser/robot, exists: false, within: 10s}
  - eventually: {objects: Event, match: {type: Warning, reason: LeftBehind, involvedObject: {name: robot}}, any: true}
  - never: {request: {op: Write}, since: swap}
