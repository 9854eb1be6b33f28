apiVersion: bmclab/v1
kind: Scenario
name: status-follows-the-host
description: An UnmanagedServer shows its host, follows its secret and a rival Server at once, and logs out when it is deleted.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, enroll: none, power: On, biosVersion: "2.1"}]
faults: [{name: serial, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {SerialNumber: S-1}}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: UnmanagedServer
      metadata: {name: node}
      spec:
        bmc: &access {address: "${bmc.node.ip}", protocol: {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: node}}
  - eventually: &waiting {object: UnmanagedServer/node, condition: {type: Ready, reason: NotFound}}
  - name: it comes to rest, so that only the secret can wake it
    holds: {<<: *waiting, for: 500ms}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSecret
      metadata: {name: node}
      stringData: {username: "${bmc.node.username}", password: "${bmc.node.password}"}
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, reason: Connected}, within: 10s}
  - holds:
      object: UnmanagedServer/node
      match: {status: {powerState: On, manufacturer: bmclab, model: Simulated Server, serialNumber: S-1, biosVersion: "2.1"}}

  - host: {bmc: node, do: powerOff}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: Server
      metadata: {name: rival}
      spec: {systemUUID: "${bmc.node.uuid}", bmc: *access}
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, reason: Conflict}}
  - delete: {object: Server/rival}
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, reason: Connected}}
  - holds: {object: UnmanagedServer/node, match: {status: {powerState: Off}}}
  - delete: {object: UnmanagedServer/node}
  - eventually: {bmc: node, match: {sessions: 0}, within: 10s}
  - never: {request: {op: Write}}
