apiVersion: bmclab/v1
kind: Scenario
name: ignored-shutdown-keeps-the-claim
description: A host that goes on running after its BMC accepted the shutdown is not handed back, even to a claim of the same name.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h, --power-polling-timeout=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - apply: &claim
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: On}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - name: release
    fault: {name: deaf, request: {op: Power}, status: 204}
  - delete: {object: ServerClaim/default/web}
  - eventually: {request: {op: Power}, since: release}
  - holds: {object: Server/node-system-0, match: {status: {state: Reserved}}, since: release, for: 2s}
  - holds: {request: {op: Power}, since: release, count: 1}

  - eventually: {object: ServerClaim/default/web, exists: false}
  - holds: {api: {from: prod, verb: delete, object: ServerBootConfiguration/default/web}}
  - name: again
    apply: *claim
  - eventually: {object: ServerClaim/default/web, condition: {type: Ready}}
  - holds: {object: ServerClaim/default/web, match: {spec: {serverRef: null}}, condition: {type: Ready, reason: WaitingForServer}}
  - clear: deaf
  - host: {bmc: node, do: powerOff}
  - eventually:
      object: Server/node-system-0
      match: {metadata: {annotations: null}, spec: {serverClaimRef: null}, status: {state: Available}}
      since: again
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
