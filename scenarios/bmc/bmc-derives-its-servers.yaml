apiVersion: bmclab/v1
kind: Scenario
name: bmc-derives-its-servers
description: Each bootable system gets one Server with its BMC's labels, which comes back under its name when it is deleted.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--server-resync-interval=1h]}]
fleet:
  - {name: node, owner: prod, systems: 3, labels: {rack: r1}}
  - {name: named, owner: prod, labels: {rack: r1}}
  - {name: upper, owner: prod}
faults:
  - name: letters
    request: {bmc: upper, op: Read, path: /redfish/v1/Systems/1}
    merge: {UUID: abcdef00-0000-0000-0000-000000000000}
  - name: baseboard
    request: {bmc: node, op: Read, path: /redfish/v1/Systems/2}
    merge: {Boot: null}

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: Server
      metadata: {name: mine}
      spec: {systemUUID: "${bmc.named.uuid}", bmcRef: {name: named}}
  - name: a UUID in upper case is the same UUID
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: Server
      metadata: {name: upper, annotations: {metal.ironcore.dev/operation: ignore}}
      spec: {systemUUID: ABCDEF00-0000-0000-0000-000000000000, bmcRef: {name: upper}}
  - instance: {name: prod, do: start}
  - eventually: {objects: BMC, condition: {type: Ready, status: True}, count: 3}
  - holds: {objects: Server, count: 4}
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
    never: {object: Server/mine, match: {metadata: {labels: {}}}, for: 500ms}

  - delete: {object: Server/mine}
  - eventually: {objects: Server, match: {metadata: {ownerReferences: [{name: named}]}}, count: 1, within: 10s}
  - holds: {object: Server/mine, match: {metadata: {labels: {rack: r2}}}}

  - name: a Server keeps its identity when another machine answers
    fault:
      name: other-machine
      request: {bmc: node, op: Read, path: /redfish/v1/Systems/1}
      merge: {UUID: 11111111-0000-0000-0000-000000000000}
  - name: after an outage, the systems are read again
    fault: {name: outage, request: {bmc: node, op: Read, path: /redfish/v1/Managers/BMC}, status: 503}
  - label: {object: BMC/node, set: {look: again}}
  - eventually: {object: BMC/node, match: {status: {state: Error}}}
  - clear: outage
  - eventually: {object: BMC/node, match: {status: {state: Enabled}}}
  - holds: {object: Server/node-system-0, match: {spec: {systemUUID: "${bmc.node.uuid}"}}}
