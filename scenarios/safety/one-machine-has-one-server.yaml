apiVersion: bmclab/v1
kind: Scenario
name: one-machine-has-one-server
description: Of two Servers for one machine the claimed one works, even if it is the newer. The idle one leaves the tenant alone when that is deleted, too.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--server-resync-interval=1h]}]
fleet: [{name: node, enroll: none, power: On}, {name: far, enroll: none, power: On}]
faults:
  - name: second-address
    request: {bmc: far, op: Read, path: /redfish/v1/Systems/1}
    merge: {UUID: "${bmc.node.uuid}"}

steps:
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: node}, stringData: {username: "${bmc.node.username}", password: "${bmc.node.password}"}}
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: far}, stringData: {username: "${bmc.far.username}", password: "${bmc.far.password}"}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: Server
        metadata: {name: idle}
        spec:
          systemUUID: ${bmc.node.UUID}
          bmc: {address: "${bmc.far.ip}", protocol: {name: Redfish, port: "${bmc.far.port}"}, bmcSecretRef: {name: far}}
        status: {state: Available}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: Server
        metadata: {name: used}
        spec:
          systemUUID: ${bmc.node.uuid}
          bmc: {address: "${bmc.node.ip}", protocol: {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: node}}
          serverClaimRef: {namespace: default, name: web}
        status: {state: Reserved}
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: On, serverRef: {name: used}}}
  - instance: {name: prod, do: start}
  - eventually: {objects: Server, condition: {type: Ready}, count: 2}
  - holds: {object: Server/idle, condition: {type: Ready, reason: Conflict, message: Server "used" stands for}}
  - eventually: {object: Server/used, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: ServerClaim/default/web, match: {status: {systemUUID: "${bmc.node.uuid}"}}, within: 10s}

  - delete: {object: Server/used}
  - eventually: {object: Server/idle, condition: {type: Ready, reason: Conflict, message: serves claim default/web}, within: 10s}
  - never: {request: {bmc: far}}
  - name: once the claim is gone, the host is free
    delete: {object: ServerClaim/default/web}
  - eventually: {object: Server/idle, condition: {type: Ready, reason: Available}, within: 10s}
