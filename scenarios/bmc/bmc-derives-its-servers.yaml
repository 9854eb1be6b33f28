apiVersion: bmclab/v1
kind: Scenario
name: bmc-derives-its-servers
description: Each bootable system gets one Server with its BMC's labels, which comes back under its name when it is deleted.
tags: [bmc]

instances: [{name: prod, started: false, args: [--server-resync-interval=1h]}]
fleet:
  - {name: node, owner: prod, systems: 3, labels: {rack: r1}}
  - {name: named, owner: prod, labels: {rack: r1}}
faults:
  - name: baseboard
    request: {bmc: node, op: Read, path: /redfish/v1/Systems/2}
    merge: {Boot: null}

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: Server
      metadata: {name: mine}
      spec: {systemUUID: "${bmc.named.uuid}", bmcRef: {name: named}}
  - instance: {name: prod, do: start}
  - eventually: {objects: BMC, condition: {type: Ready, status: True}, count: 2}
  - holds: {objects: Server, count: 3}
  - holds: {object: Server/node-system-0, match: {spec: {systemUUID: "${bmc.node.uuid}", bmcRef: {name: node}}}}
  - holds: {object: Server/node-system-1, match: {spec: {systemURI: /redfish/v1/Systems/3}}}
  - never: {object: Server/node-system-0, match: {metadata: {labels: {rack: null}}}}
  - holds: {object: BMC/node, match: {metadata: {annotations: null}}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 3}

  - label: {object: Server/node-system-0, set: {own: kept}}
  - label: {object: [BMC/named, BMC/node], set: {rack: r2}}
  - eventually: {object: Server/node-system-0, match: {metadata: {labels: {rack: r2}}}}
  - holds: {object: Server/node-system-0, match: {metadata: {labels: {own: kept}}}}
  - name: a Server of your own making gets no labels
    never: {object: Server/mine, match: {metadata: {labels: {}}}}

  - delete: {object: Server/mine}
  - eventually: {objects: Server, match: {metadata: {ownerReferences: [{name: named}]}}, count: 1}
  - holds: {object: Server/mine, match: {metadata: {labels: {rack: r2}}}}
