apiVersion: bmclab/v1
kind: Scenario
name: slow-bmc-says-so
description: A BMC that keeps answering slowly gets a condition of its own, and stays Ready. One late answer changes nothing.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=250ms]}]
fleet:
  - {name: node, owner: prod}
  - {name: once, owner: prod, enroll: unmanaged}
  - {name: inline, owner: prod, enroll: none}
  - {name: legacy, owner: prod, enroll: none}

steps:
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSecret
        metadata: {name: inline}
        stringData: {username: "${bmc.inline.username}", password: "${bmc.inline.password}"}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: Server
        metadata: {name: inline}
        spec:
          systemUUID: ${bmc.inline.uuid}
          bmc: {address: "${bmc.inline.ip}", protocol: {name: Redfish, port: "${bmc.inline.port}"}, bmcSecretRef: {name: inline}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSecret
        metadata: {name: legacy}
        stringData: {username: "${bmc.legacy.username}", password: "${bmc.legacy.password}"}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: UnmanagedServer
        metadata: {name: legacy}
        spec:
          bmc: {address: "${bmc.legacy.ip}", protocol: {name: Redfish, port: "${bmc.legacy.port}"}, bmcSecretRef: {name: legacy}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}

  - name: slow
    fault: {name: slow, request: {bmc: [node, inline, legacy], op: Read}, delay: 3s}
  - fault: {name: once, request: {bmc: once, op: Read}, delay: 3s, times: 1}
  - name: the BMC says that it is slow
    eventually: {object: BMC/node, condition: &slow {type: Responsive, status: False, reason: Slow}, within: 25s}
  - eventually: {object: Server/inline, condition: *slow}
  - eventually: {object: UnmanagedServer/legacy, condition: *slow}
  - name: one late answer is not slowness
    never: {object: BMC/once, expr: &noted "object.status.conditions.exists(c, c.type == 'Responsive')", since: slow, for: 0s}
  - name: a host leaves it to its BMC object
    never: {object: Server/node-system-0, expr: *noted, since: slow, for: 0s}
  - never: {objects: BMC, any: true, condition: &notReady {type: Ready, status: False}, since: slow, for: 0s}
  - never: {objects: Server, any: true, condition: *notReady, since: slow, for: 0s}
  - never: {objects: UnmanagedServer, any: true, condition: *notReady, since: slow, for: 0s}
  - name: further slow answers cause no write
    eventually: {settled: 4s}

  - clear: slow
  - name: the condition goes
    eventually: {object: BMC/node, expr: &prompt "!object.status.conditions.exists(c, c.type == 'Responsive')", within: 15s}
  - eventually: {object: Server/inline, expr: *prompt}
  - eventually: {object: UnmanagedServer/legacy, expr: *prompt}
