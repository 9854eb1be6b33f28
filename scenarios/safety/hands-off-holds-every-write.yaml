apiVersion: bmclab/v1
kind: Scenario
name: hands-off-holds-every-write
description: A BMC that is moving or ignored gets no write from any controller, until the annotation is gone.
tags: [safety]
requires: [reference-behaviour]

matrix:
  hold:
    - {reason: Moving, key: metal.ironcore.dev/moving, value: b}
    - {reason: Ignored, key: metal.ironcore.dev/operation, value: ignore}
instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: ours, owner: prod, firmwareVersion: "7"}
  - {name: node, owner: prod, enroll: unmanaged, biosVersion: "2.1"}

steps:
  - eventually: {object: Server/ours-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - name: the cache does not show it yet
    fault: {name: stale, api: {from: prod, verb: watch, kind: BMC}, hold: true}
  - name: held
    annotate: {objects: BMC, set: {"${matrix.hold.key}": "${matrix.hold.value}"}}
  - {include: ../steps/add-user.yaml, with: {bmc: ours, user: robot}}
  - include: ../steps/tune-unmanaged-node.yaml
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - each: {object: [BMCUser/robot, BIOSSettings/tune, Server/ours-system-0]}
    steps:
      - eventually: {object: "${each.object}", condition: {type: Ready, reason: "${matrix.hold.reason}"}, within: 10s}
  - clear: stale
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSettings, metadata: {name: tag}, spec: {BMCRef: {name: ours}, version: "7", serverMaintenancePolicy: Enforced, settings: {"PATCH /redfish/v1/Managers/BMC": '{"ServiceIdentification": "a"}'}}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: "${matrix.hold.reason}"}, within: 10s}
  - never: {request: {op: Write}, since: held}

  - annotate: {objects: BMC, set: {"${matrix.hold.key}": null}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, status: True}, within: 10s}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}, within: 10s}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, status: True}, within: 10s}
  - name: each write is in the log, with its cause
    each: {cause: [BMCUser/robot, BIOSSettings/tune, BMCSettings/tag, Server/ours-system-0]}
    steps:
      - eventually: {log: {from: prod, contains: '"cause":"${each.cause}"'}, within: 10s}
