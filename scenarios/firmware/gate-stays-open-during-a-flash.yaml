apiVersion: bmclab/v1
kind: Scenario
name: gate-stays-open-during-a-flash
description: Settings wait for a BIOSVersion that the cache lacks, the gate outlasts its own time while the image is written, and an ignored update holds nobody up.
tags: [firmware, unmanaged, api-server]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - include: ../steps/tune-unmanaged-node.yaml
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - hardware: {bmc: node, do: holdUpdates}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BIOSVersion}, hold: true}
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: node}}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForTurn}, within: 10s}
  - clear: stale
  - eventually: {object: BIOSVersion/node, match: {status: {flash: {phase: Running}}}, within: 10s}

  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/gate-expires: "2020-01-01T00:00:00Z"}}
  - holds: &open {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: "true"}}}, for: 500ms}
  - annotate: {object: BIOSVersion/node, set: {metal.ironcore.dev/operation: ignore}}
  - name: ignored
    annotate: {object: BIOSSettings/tune, set: {example.com/look: now}}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1/Bios}, count: {min: 2}, since: ignored}
  - holds: *open
  - annotate: {object: BIOSVersion/node, set: {metal.ironcore.dev/operation: null}}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {object: UnmanagedServer/node, match: {metadata: {annotations: null}}, within: 10s}

  - name: settings for the old BIOS are not staged beside the new one
    include: ../steps/pass-the-gate.yaml
  - never: {request: {op: WriteBIOS}}

  - host: {bmc: node, do: reboot}
  - eventually: {object: BIOSVersion/node, match: {status: {state: Completed}}}
  - annotate: {object: BIOSVersion/node, set: {metal.ironcore.dev/operation: ignore}}
  - patch: {object: BIOSSettings/tune, merge: {spec: {version: "2.2"}}}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}, within: 10s}
