apiVersion: bmclab/v1
kind: Scenario
name: inline-access-is-checked
description: A Server with inline access says what is wrong with it, heals at once, and keeps its session no longer than it needs it.
tags: [references]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, enroll: none, systems: 2}]

steps:
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSecret
        metadata: {name: node}
        stringData: {username: "${bmc.node.username}"}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: Server
        metadata: {name: mine}
        spec:
          systemUUID: ${bmc.node.uuid}
          bmc: {address: "${bmc.node.ip}", protocol: {name: IPMI, port: "${bmc.node.port}"}, bmcSecretRef: {name: node}}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: InvalidAccess, message: protocol "IPMI"}}
  - patch: {object: Server/mine, merge: {spec: {bmc: {protocol: {name: Redfish, scheme: ftp}}}}}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: InvalidAccess, message: scheme "ftp"}}
  - patch: {object: Server/mine, merge: {spec: {bmc: {address: not an address, protocol: {scheme: null}}}}}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: InvalidAccess, message: nor a host name}}
  - patch: {object: Server/mine, merge: {spec: {bmc: {address: "${bmc.node.ip}", protocol: {port: 70000}}}}}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: InvalidAccess, message: not a port}}
  - patch: {object: Server/mine, merge: {spec: {bmc: {protocol: {port: "${bmc.node.port}"}}}}}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: InvalidAccess, message: needs the keys}}
  - never: {request: {bmc: node}}
  - patch: {object: BMCSecret/node, merge: {stringData: {password: "${bmc.node.password}"}}}
  - eventually: &available
      object: Server/mine
      match: {metadata: {finalizers: [metal.ironcore.dev/server]}, spec: {systemURI: /redfish/v1/Systems/1}}
      condition: {type: Ready, reason: Available}

  - label: {object: BMCSecret/node, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - eventually: {bmc: node, match: {sessions: 0}}
  - label: {object: BMCSecret/node, set: {metal.ironcore.dev/watch-filter: null}}
  - eventually: {bmc: node, match: {sessions: 1}}
  - eventually: *available

  - name: share
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMC
      metadata: {name: node}
      spec:
        access: {ip: "${bmc.node.ip}"}
        protocol: {name: Redfish, port: "${bmc.node.port}"}
        bmcSecretRef: {name: node}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: Available}}
  - name: the BMC knows the Server by its address
    never: {objects: Server, count: {min: 3}}
  - delete: {object: BMC/node}
  - eventually: {object: Server/node-system-1, exists: false}
  - never: {request: {op: [Login, Logout]}, since: share, for: 500ms}

  - name: another spelling is the same address
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: UnmanagedServer
      metadata: {name: theirs}
      spec:
        systemUUID: ${bmc.node.uuid}
        bmc: {address: "::ffff:${bmc.node.ip}", protocol: {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: node}}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: Conflict, message: UnmanagedServer "theirs"}}
  - delete: {object: UnmanagedServer/theirs}
  - patch: {object: Server/mine, merge: {spec: {bmc: null, bmcRef: {name: node}}}}
  - eventually: {bmc: node, match: {sessions: 0}}
