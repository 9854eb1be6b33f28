apiVersion: bmclab/v1
kind: Scenario
name: gate-holds-the-bios-write
description: A BIOS change waits for the gate, is written once, and is Applied after the other system reboots the host.
tags: [core, unmanaged, sweep]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - include: ../steps/tune-unmanaged-node.yaml
  - eventually:
      object: BIOSSettings/tune
      match: {status: {state: Pending}}
      condition: {type: Ready, reason: WaitingForGate}
  - name: only exactly true opens it
    annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "True"}}
  - never: {request: {op: Write}, for: 2s}
  - name: any other value is the user's, and stays
    holds: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: "True"}}}}
  - include: ../steps/pass-the-gate.yaml
  - holds:
      object: BIOSSettings/tune
      match: {status: {state: InProgress}}
      condition: {type: Ready, reason: RebootRequired}
      for: 2s
  - holds: {bmc: node, match: {power: On, bios: {ProcTurboMode: Enabled}, pendingBios: {ProcTurboMode: Disabled}}}
  - host: {bmc: node, do: reboot}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - holds: {bmc: node, match: {bios: {ProcTurboMode: Disabled}}}
  - holds: {request: {op: WriteBIOS}, count: 1, for: 1s}
  - never: {request: {op: [Power, SetBoot, Media, ResetManager]}}
  - never: {objects: ServerMaintenance, any: true}
  - never: {api: {verb: create, kind: ServerMaintenance}}
  - never: {objects: Server, any: true}
