apiVersion: bmclab/v1
kind: Scenario
name: one-update-at-a-time
description: Two hosts of one BMC are flashed one after the other, even by two addresses of it, and a second object for one host does nothing.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, systems: 2, power: On, biosVersion: "2.1"}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: UnmanagedServer
      metadata: {name: inline}
      spec:
        systemURI: /redfish/v1/Systems/2
        bmc: {address: "${bmc.node.ip}", protocol: {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: node}}
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: node}}
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: inline}}
  - eventually: {objects: BIOSVersion, condition: {type: Ready, reason: WaitingForGate}, count: 2}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersion
      metadata: {name: another}
      spec: {unmanagedServerRef: {name: node}, version: "2.3", image: {URI: "https://images.invalid/bios-2.3.bin"}}
  - eventually: {object: BIOSVersion/another, condition: {type: Ready, reason: Conflict}, within: 10s}

  - hardware: {bmc: node, do: holdUpdates}
  - annotate: {object: UnmanagedServer/node, set: &open {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSVersion/node, match: {status: {flash: {phase: Running}}}}
  - annotate: {object: UnmanagedServer/inline, set: *open}
  - eventually: {object: BIOSVersion/inline, condition: {type: Ready, reason: Flashing, message: BIOSVersion/node}, within: 10s}
  - name: a flash that no object knows of is waited for too
    annotate: {object: BIOSVersion/node, set: {metal.ironcore.dev/operation: ignore}}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/flashing: '{"by": "BIOSVersion/gone", "uid": "0", "until": "2020-01-01T00:00:00Z"}'}}
  - eventually: {object: BIOSVersion/inline, condition: {type: Ready, reason: WaitingForUpdate}, within: 10s}
  - holds: {request: {op: Update}, count: 1}
  - hardware: {bmc: node, do: releaseUpdates}
  - annotate: {object: BIOSVersion/node, set: {metal.ironcore.dev/operation: null}}

  - eventually: {objects: BIOSVersion, condition: {type: Ready, reason: RebootRequired}, count: 2}
  - host: {bmc: node, system: 1, do: reboot}
  - eventually: {object: BIOSVersion/inline, match: {status: {state: Completed}}, within: 10s}
  - holds: {bmc: node, match: {biosVersion: "2.1"}}
  - host: {bmc: node, do: reboot}
  - eventually: {object: BIOSVersion/node, match: {status: {state: Completed}}}
  - holds: {request: {op: Update}, count: 2}
