apiVersion: bmclab/v1
kind: Scenario
name: stray-hold-ends-with-the-flash
description: The hold of an update that has vanished lasts as long as its image is being written, and no longer. A new update of its name does not keep it.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=300ms]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: node}}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSVersion/node, match: {status: {flash: {phase: Running}}}, condition: {type: Ready, reason: Flashing}}
  - label: {object: BIOSVersion/node, set: {metal.ironcore.dev/watch-filter: nobody}}
  - name: vanished
    annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {request: {op: Read, path: /redfish/v1/TaskService/Tasks}, count: {min: 2}, since: vanished, within: 10s}
  - never: {request: {op: ResetManager}}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {request: {op: ResetManager}, within: 10s}
  - holds: {object: BMC/node, match: {metadata: {annotations: {metal.ironcore.dev/flashing: null}}}}

  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - annotate:
      object: BMC/node
      set: {metal.ironcore.dev/flashing: '{"by": "BMCVersion/node", "uid": "an-earlier-one", "until": "2999-01-01T00:00:00Z"}'}
  - name: the hold of its namesake ends
    eventually: {object: BMC/node, match: {metadata: {annotations: {metal.ironcore.dev/flashing: null}}}, within: 10s}
