apiVersion: bmclab/v1
kind: Scenario
name: deleted-holders-log-out
description: Deleting the last object that holds an address ends its session, for a Server and for an Endpoint that never got a BMC.
tags: [references]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: node, enroll: none}
  - {name: new, owner: prod, enroll: endpoint}
faults:
  - {name: unready, request: {bmc: new, op: Read, path: /redfish/v1/Managers}, status: 500}
  - name: capitals
    request: {bmc: node, op: Read, path: /redfish/v1/Systems/1}
    merge: {UUID: abcdef00-0000-4000-8000-000000000001}

steps:
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSecret
        metadata: {name: node}
        stringData: {username: "${bmc.node.username}", password: "${bmc.node.password}"}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: Server
        metadata: {name: mine}
        spec:
          systemUUID: ABCDEF00-0000-4000-8000-000000000001   # neither case nor a final slash matters
          systemURI: /redfish/v1/Systems/1/
          bmc: {address: "${bmc.node.ip}", protocol: {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: node}}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: WaitingForRegistration}}
  - eventually: {object: Endpoint/new, condition: {type: Ready, reason: InternalServerError}}
  - holds: {bmc: new, match: {sessions: 1}}
  - delete: {object: [Server/mine, Endpoint/new]}
  - eventually: {bmc: node, match: {sessions: 0}}
  - eventually: {bmc: new, match: {sessions: 0}}
  - never: {objects: BMC, count: {min: 1}}
