apiVersion: bmclab/v1
kind: Scenario
name: claim-gets-no-stranger
description: A claim remembers its machine while its BMC and its Server are gone, and takes another only once that is accepted.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet: [{name: node, owner: prod}, {name: blades, owner: prod, systems: 2}]

steps:
  - each: {bmc: [node, blades]}
    steps:
      - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: "${each.bmc}"}, spec: {image: "os:1", power: On, serverRef: {name: "${each.bmc}-system-0"}}}
  - eventually: {objects: Server, condition: {type: Ready, status: True}, count: 3}
  - eventually: {objects: Server, condition: {type: Ready, reason: Reserved}, count: 2}
  - delete: {object: BMC/node}
  - eventually: {object: Server/node-system-0, exists: false}
  - name: swap
    hardware: {bmc: node, do: replace}
  - {include: ../steps/enroll.yaml, with: {bmc: node, as: node}}
  - eventually: {object: BMC/node, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.reason != 'NotFound')"}
  - holds: {object: BMC/node, condition: {type: Ready, reason: UnknownSystem}}

  - name: one blade of two is another, so the BMC is the same
    hardware: {bmc: blades, system: 0, do: replaceBoard}
  - eventually: {object: BMC/blades, match: {status: {machine: {systemUUIDs: ["${bmc.blades.uuid}"]}}}}
  - delete: {object: Server/blades-system-0}
  - eventually: {object: Server/blades-system-0, match: {spec: {systemUUID: "${bmc.blades.uuid}"}}, condition: {type: Ready}}
  - holds: {object: Server/blades-system-0, condition: {type: Ready, reason: UnknownSystem, message: annotate Server "blades-system-0"}}
  - never: {request: {op: Write}, since: swap}

  - annotate: {object: [BMC/node, Server/blades-system-0], set: {metal.ironcore.dev/operation: accept-replacement}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Reserved}, count: 2, within: 15s}
  - never: {objects: Server, match: {status: {state: Discovery}}, any: true, since: swap}
