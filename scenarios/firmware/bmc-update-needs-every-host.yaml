apiVersion: bmclab/v1
kind: Scenario
name: bmc-update-needs-every-host
description: A BMC is flashed only with each Server in maintenance and each gate open at once, and not while a host has nobody to speak for it.
tags: [firmware, unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: node, owner: prod, enroll: unmanaged, systems: 2, power: On, firmwareVersion: "7.0", quirks: [bmc-image-waits]}
  - {name: blades, owner: prod, systems: 2, firmwareVersion: "7.0"}

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2}
  - {include: ../steps/update-bmc.yaml, with: {bmc: blades}}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - annotate: {object: UnmanagedServer/node, set: &open {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, reason: WaitingForServer, message: Systems/2}, within: 10s}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: UnmanagedServer
      metadata: {name: second}
      spec: {bmcRef: {name: node}, systemURI: /redfish/v1/Systems/2}
  - eventually: {object: BMCVersion/node, condition: {type: Ready, reason: WaitingForGate, message: '"second"'}, within: 10s}
  - eventually: {object: UnmanagedServer/second, condition: {type: Ready, status: True}}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: *open}}}

  - name: a gate that closes just before the request stops it
    fault: {name: intent, api: &intent {from: prod, verb: update, object: BMCVersion/node}, hold: true, times: 1}
  - annotate: {object: UnmanagedServer/second, set: *open}
  - eventually: {api: *intent, since: a gate that closes just before the request stops it}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: null}}
  - clear: intent
  - eventually: {object: BMCVersion/node, condition: {type: Ready, reason: WaitingForGate, message: '"node"'}, within: 10s}
  - never: {request: {bmc: node, op: Update}}

  # While the old opening's name is on the host, a new opening would be taken for it.
  - eventually: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/gate-opening: null}}}, within: 10s}
  - annotate: {object: UnmanagedServer/node, set: *open}
  - eventually: {objects: BMCVersion, match: {status: {state: Completed}}, all: true, within: 10s}
  - holds: {bmc: [node, blades], match: {firmwareVersion: "7.1"}}
  - holds: {request: {bmc: node, op: ResetManager}, count: 1}
  - never: {request: {bmc: blades, op: ResetManager}}
  - eventually: {objects: UnmanagedServer, match: {metadata: {annotations: null}}, all: true}
  - eventually: {objects: ServerMaintenance, count: 0}
