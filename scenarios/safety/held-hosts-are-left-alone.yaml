apiVersion: bmclab/v1
kind: Scenario
name: held-hosts-are-left-alone
description: A Server that is parked, ignored or moving is taken by no claim, maintenance or settings, and an ignored UnmanagedServer keeps its gate.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &host {name: parked, owner: prod, biosVersion: "2.1"}
  - {<<: *host, name: ignored}
  - {<<: *host, name: moving}
  - {<<: *host, name: node, enroll: unmanaged}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 3}
  - annotate: {object: Server/parked-system-0, set: {metal.ironcore.dev/operation: park}}
  - eventually: {object: Server/parked-system-0, condition: {type: Ready, reason: Parked}}
  - name: held
    annotate: {object: [Server/ignored-system-0, UnmanagedServer/node], set: {metal.ironcore.dev/operation: ignore}}
  - annotate: {object: Server/moving-system-0, set: {metal.ironcore.dev/moving: b}}
  - each: {bmc: [parked, ignored, moving]}
    steps:
      - {include: ../steps/tune-server.yaml, with: {bmc: "${each.bmc}"}}
  - each: {host: [{bmc: parked, reason: Parked}, {bmc: ignored, reason: Ignored}, {bmc: moving, reason: Moving}]}
    steps:
      - eventually: {object: "BIOSSettings/${each.host.bmc}", condition: {type: Ready, reason: "${each.host.reason}"}, within: 10s}
  - never: {api: {verb: create, kind: ServerMaintenance}}
  # A patch from a cache that lacks the annotation gets 409, and changes nothing.
  - never: {api: {verb: patch, object: Server/moving-system-0, status: 200}, since: held}

  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {object: ServerClaim/default/web, condition: {type: Ready}}
  - holds: {object: ServerClaim/default/web, condition: {type: Ready, reason: WaitingForServer, message: no free Server}}
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerMaintenance, metadata: {name: mine}, spec: {serverRef: {name: parked-system-0}, policy: Enforced, serverPower: On}}
  - eventually: {object: ServerMaintenance/default/mine, condition: {type: Ready}}
  - holds: {object: ServerMaintenance/default/mine, condition: {type: Ready, reason: Parked}}
  - annotate: {object: Server/parked-system-0, set: {metal.ironcore.dev/operation: force-on-server}}
  - eventually: {object: Server/parked-system-0, condition: {type: OperationDone, reason: Refused, message: is parked}, within: 10s}

  - name: settings with nothing to write would close the gate
    apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: BIOSSettings, metadata: {name: tune}, spec: {unmanagedServerRef: {name: node}, version: "2.1"}}
  - annotate: {object: UnmanagedServer/node, set: &open {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: Ignored}, within: 10s}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: *open}}}
  - never: {request: {op: Write}, since: held}
