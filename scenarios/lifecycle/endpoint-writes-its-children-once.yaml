apiVersion: bmclab/v1
kind: Scenario
name: endpoint-writes-its-children-once
description: An Endpoint brings back a BMC that is lost and reverts no edit. When it goes, another with its MAC address takes over.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: endpoint}]
faults:
  - name: console
    request: {op: Read, path: /redfish/v1/Managers/BMC}
    merge: {UUID: 00000000-0000-4000-8000-00000000000a, GraphicalConsole: {MaxConcurrentSessions: 1}}

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {object: Endpoint/node, condition: {type: Ready, status: True, reason: Enrolled}}
  - holds:
      object: BMC/node
      match:
        spec:
          endpointRef: {name: node}
          bmcSecretRef: {name: node}
          bmcUUID: 00000000-0000-4000-8000-00000000000a
          protocol: {name: Redfish, port: "${bmc.node.port}", scheme: "${bmc.node.scheme}"}
        status: {ip: "${bmc.node.ip}", macAddress: "${bmc.node.mac}"}
  - name: the Endpoint has left the session to the BMC
    patch: {object: BMCSecret/node, merge: {data: {password: &edited ZWRpdGVk}}}
  - eventually: {bmc: node, match: {sessions: 0}}
  - name: lost
    delete: {object: BMC/node}
  - holds: &kept {object: BMCSecret/node, match: {data: {password: *edited}}, since: lost, for: 2s}
  - eventually: {object: Endpoint/node, condition: {type: Ready, reason: AuthenticationFailed}}
  - holds: {<<: *kept, for: 0s}
  - delete: {object: BMCSecret/node}
  - eventually: {object: BMC/node, condition: {type: Ready, status: True}}

  - apply:
      - &twin
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: Endpoint
        metadata: {name: elder}
        spec: {ip: "${bmc.node.ip}", macAddress: "ff:00:00:00:00:01"}
      - {<<: *twin, metadata: {name: heir}, spec: {ip: "${bmc.node.ip}", macAddress: "${bmc.node.mac}"}}
      # Separators do not matter.
      - {<<: *twin, metadata: {name: spelt}, spec: {ip: "${bmc.node.ip}", macAddress: "${bmc.node.mac}:"}}
  - eventually: {objects: Endpoint, condition: {type: Ready}, count: 4}
  - holds: {objects: Endpoint, condition: {type: Ready, reason: Conflict, message: Endpoint "node"}, count: 2}
  - delete: {object: Endpoint/node}
  - eventually: {object: BMC/heir, condition: {type: Ready, status: True}}
  - name: having the BMC counts for more than age
    patch: {object: Endpoint/elder, merge: {spec: {macAddress: "${bmc.node.mac}"}}}
  - eventually: {object: Endpoint/elder, expr: "object.status.conditions[0].observedGeneration == 2"}
  - holds: {object: Endpoint/elder, condition: {type: Ready, reason: Conflict, message: Endpoint "heir"}}
  - eventually: {objects: BMC, count: 1}
