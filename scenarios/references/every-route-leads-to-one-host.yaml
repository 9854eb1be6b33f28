apiVersion: bmclab/v1
kind: Scenario
name: every-route-leads-to-one-host
description: A Server yields to an UnmanagedServer that reaches its host by another route or spelling, and not to one for the host beside it.
tags: [references, unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet:
  - {name: inline, owner: prod}
  - {name: twin, owner: prod}
  - {name: endpoint, owner: prod, enroll: endpoint}
  - {name: pair, owner: prod, systems: 2}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 5}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMC
      metadata: {name: alias}
      spec:
        access: {ip: "${bmc.twin.ip}"}
        protocol: {name: Redfish, port: "${bmc.twin.port}"}
        bmcSecretRef: {name: twin}
        serverLifecycle: External
  - eventually: {object: BMC/alias, condition: {type: Ready, status: True}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: UnmanagedServer}, hold: true}
  - name: declare
    apply:
      - &host
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: UnmanagedServer
        metadata: {name: twin}
        spec: {bmcRef: {name: alias}}
      - <<: *host
        metadata: {name: inline}
        spec:
          bmc: {address: "${bmc.inline.ip}", protocol: {name: Redfish, port: "${bmc.inline.port}"}, bmcSecretRef: {name: inline}}
      - <<: *host
        metadata: {name: endpoint}
        spec:
          bmc: {address: "${bmc.endpoint.ip}", protocol: {name: Redfish, port: "${bmc.endpoint.port}"}, bmcSecretRef: {name: endpoint}}
      - {<<: *host, metadata: {name: a-stranger}, spec: {bmcRef: {name: pair}, systemURI: /redfish/v1/Systems/9}}
      - {<<: *host, metadata: {name: pair}, spec: {bmcRef: {name: pair}, systemURI: /redfish/v1/systems/2/}}
  - host: {bmc: inline, do: powerOn}
  - host: {bmc: twin, do: powerOn}
  - host: {bmc: endpoint, do: powerOn}
  - host: {bmc: pair, system: 1, do: powerOn}
  - never: &untouched {request: {op: Write}, since: declare, for: 4s}
  - eventually: {objects: Server, condition: {type: Ready, reason: Conflict}, count: 4}
  - never: {<<: *untouched, for: 0s}
  - host: {bmc: pair, system: 0, do: powerOn}
  - eventually: {bmc: pair, system: 0, match: {power: Off}}
  - holds: {bmc: pair, system: 1, match: {power: On}}
  - delete: {object: UnmanagedServer/pair}
  - clear: stale
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, reason: Conflict}, count: 3}
  - holds: {request: {op: Write}, since: declare, count: 1}
