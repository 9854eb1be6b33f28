apiVersion: bmclab/v1
kind: Scenario
name: unseen-server-holds-bmc-settings-up
description: BMC settings wait for the maintenance of a Server that the cache does not show yet.
tags: [api-server, settings]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: first, owner: prod, enroll: unmanaged}, {name: node, firmwareVersion: "7"}]

steps:
  - name: the caches are full
    eventually: {object: UnmanagedServer/first, condition: {type: Ready, status: True}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: Server}, hold: true}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSecret
        metadata: {name: node}
        stringData: {username: "${bmc.node.username}", password: "${bmc.node.password}"}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: node}
        spec: {access: {ip: "${bmc.node.ip}"}, protocol: {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: node}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: tag}
        spec: {BMCRef: {name: node}, version: "7", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}}
  - eventually: {object: BMC/node, condition: {type: Ready, status: True}}
  - never: {request: {op: WriteManager}, for: 2s}
  - name: nor does a Server that cannot be read count as absent
    fault: {name: unread, api: {from: prod, verb: get, kind: Server}, status: 500}
  - eventually: {api: {verb: get, kind: Server, status: 500}}
  - never: {request: {op: WriteManager}, for: 500ms}
  - clear: unread
  - clear: stale
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: Applied}}
