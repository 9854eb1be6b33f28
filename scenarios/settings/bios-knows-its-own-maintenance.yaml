apiVersion: bmclab/v1
kind: Scenario
name: bios-knows-its-own-maintenance
description: A maintenance of the same name in another namespace is not the settings' own, and later drift is put right from the start.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {namespace: kube-public, name: tune}
        spec: {serverRef: {name: node-system-0}, policy: Enforced, serverPower: On}
  - eventually: {object: ServerMaintenance/kube-public/tune, match: {status: {state: InMaintenance}}}
  - apply: &settings
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec: &spec
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenancePolicy: Enforced
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready}}
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForMaintenance}}
  - eventually: {object: ServerMaintenance/default/tune, condition: {type: Ready, reason: Queued}}
  - name: nor does it hold their deletion up
    delete: {object: BIOSSettings/tune}
  - eventually: {object: BIOSSettings/tune, exists: false, within: 10s}
  - eventually: {object: ServerMaintenance/default/tune, exists: false}
  - never: {request: {op: WriteBIOS}}
  - name: unless they name it
    apply: {<<: *settings, spec: {<<: *spec, serverMaintenanceRef: {namespace: kube-public, name: tune}}}
  - eventually: &applied {object: BIOSSettings/tune, match: {status: {state: Applied}}, within: 15s}
  - name: drift
    host: {bmc: node, bios: {ProcTurboMode: Enabled}}
  - label: {object: BIOSSettings/tune, set: {look: again}}
  - eventually: {request: {op: WriteBIOS}, count: 2, within: 10s}
  - eventually: {bmc: node, match: {power: On, bios: {ProcTurboMode: Disabled}}}
  - eventually: *applied
  - holds: {request: {op: Power}, since: drift, count: 2}
  - never: {api: {verb: [create, delete], kind: ServerMaintenance}, since: unless they name it}
