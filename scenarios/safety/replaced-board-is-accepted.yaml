apiVersion: bmclab/v1
kind: Scenario
name: replaced-board-is-accepted
description: One annotation accepts a new board. A free host is discovered anew, a tenant keeps its host, and a host that another Server has is refused.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet:
  - {name: free, owner: prod, enroll: endpoint}
  - {name: node, owner: prod}
  - {name: theirs, owner: prod, enroll: unmanaged}

steps:
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: On, serverRef: {name: node-system-0}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: Server/free-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {object: UnmanagedServer/theirs, condition: {type: Ready, status: True}}
  - name: swap
    hardware: {bmc: [node, theirs], do: replaceBoard}
  - hardware: {bmc: free, do: replace}
  - eventually:
      objects: BMC
      condition: {type: Ready, reason: UnknownSystem, message: metal.ironcore.dev/operation=accept-replacement}
      count: 3

  - name: accept
    annotate: {objects: BMC, set: {metal.ironcore.dev/operation: accept-replacement}}
  - eventually: {objects: BMC, match: &spent {metadata: {annotations: {metal.ironcore.dev/operation: null}}}, condition: {type: Ready, status: True}, count: 3, within: 10s}
  - eventually: {object: UnmanagedServer/theirs, match: {<<: *spent, status: {systemUUID: "${bmc.theirs.uuid}"}}, condition: {type: Ready, status: True}, within: 10s}
  - eventually: {object: Server/node-system-0, match: {<<: *spent, spec: {systemUUID: "${bmc.node.uuid}"}}, condition: {type: Ready, reason: Reserved}, within: 10s}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound, systemUUID: "${bmc.node.uuid}"}}}
  - eventually: {object: Server/free-system-0, match: {spec: {systemUUID: "${bmc.free.uuid}"}}, condition: {type: Ready, reason: Available}}
  - holds: {request: {bmc: free, op: SetBoot}, since: accept}
  - never: {request: {bmc: [node, theirs], op: Write}, since: swap}

  - name: crossed
    fault: {name: crossed, request: {bmc: node, op: Read, path: /redfish/v1/Systems/1}, merge: {UUID: "${bmc.free.uuid}"}}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: UnknownSystem}}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: accept-replacement}}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: Conflict, message: BMC "free"}, within: 10s}
  - holds: {object: Server/free-system-0, condition: {type: Ready, reason: Available}, since: crossed}
