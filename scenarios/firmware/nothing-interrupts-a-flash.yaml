apiVersion: bmclab/v1
kind: Scenario
name: nothing-interrupts-a-flash
description: While an image is written, and while the host installs it, power requests and restarts wait. The BMC's other host is left to work.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, systems: 2, biosVersion: "2.1"}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2}
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - eventually: {object: BIOSVersion/node, match: {status: {upgradeTask: {state: Running}}}}
  - name: each phase has a deadline of its own, however long ago the request was
    patch: {object: BIOSVersion/node, merge: {status: {flash: {requestTime: "2020-01-01T00:00:00.000000Z"}}}}

  - name: flashing
    annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: hard-restart-server}}
  - patch: {object: ServerMaintenance/default/node, merge: {spec: {serverPower: Off}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Flashing}}
  - name: the other host takes a claim
    include: ../steps/claim.yaml
    with: {claim: web}
  - eventually: {bmc: node, system: 1, match: {power: On}, within: 10s}
  - never: {request: {op: [Power, ResetManager], path: ["*/Systems/1/*", "*/Managers/*"]}, since: flashing}
  - name: the operations are kept for later
    holds: {object: Server/node-system-0, match: {metadata: {annotations: {metal.ironcore.dev/operation: hard-restart-server}}}}
  - holds: {object: Server/node-system-0, condition: {type: OperationDone, reason: Flashing}}
  - eventually: {object: BMC/node, condition: {type: Reset, reason: Flashing}, within: 10s}
  - holds: {object: BMC/node, match: {metadata: {annotations: {metal.ironcore.dev/operation: graceful-restart-bmc}}}}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: null}}

  - name: the host is slow to show its new version
    fault: {name: installing, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {BiosVersion: "2.1"}}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {object: BIOSVersion/node, match: {status: {flash: {phase: Verifying}}}}
  - name: the hold has not run out
    holds: {object: BMC/node, expr: "!object.metadata.annotations['metal.ironcore.dev/flashing'].contains('2020-01')"}
  - eventually: {object: Server/node-system-0, match: {status: {powerState: On}}, condition: {type: Ready, reason: InMaintenance}}
  - name: installing
    patch: {object: ServerMaintenance/default/node, merge: {spec: {serverPower: Off}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Flashing}, within: 10s}
  - never: {request: {op: Power, path: "*/Systems/1/*"}, since: installing}
  - clear: installing
  - eventually: {object: BIOSVersion/node, match: {status: {state: Completed}}, within: 10s}
  - holds: {request: {op: Update}, count: 1}
  - eventually: {request: {op: ResetManager}, count: 1, within: 10s}
