apiVersion: bmclab/v1
kind: Scenario
name: bios-reboot-is-recorded-first
description: The status says that values are staged before a reboot is asked for, and a maintenance that is ending allows no write.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {name: ending}
        spec: {serverRef: {name: node-system-0}, policy: Enforced, serverPower: On}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: tune, annotations: {metal.ironcore.dev/operation: allow-in-progress-update}}
        spec: {serverRef: {name: node-system-0}, version: "2.1", serverMaintenancePolicy: Enforced}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - eventually: {object: ServerMaintenance/default/ending, match: {status: {state: InMaintenance}}}
  - name: end
    fault: {name: release, api: &release {from: prod, verb: patch, kind: Server}, hold: true}
  - delete: {object: ServerMaintenance/default/ending}
  - eventually: {api: *release, since: end}
  - patch:
      object: BIOSSettings/tune
      merge:
        spec:
          serverMaintenanceRef: {namespace: default, name: ending}
          settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, match: {status: {observedGeneration: 2}}, condition: {type: Ready, current: true}}
  - never: {request: {op: WriteBIOS}, for: 500ms}
  - clear: release

  - fault: {name: slow, request: {op: WriteBIOS}, holdReply: true}
  - patch: {object: BIOSSettings/tune, merge: {spec: {serverMaintenanceRef: null}}}
  - eventually: {request: {op: WriteBIOS}}
  - name: staged
    fault: {name: status, api: &status {from: prod, verb: update, object: BIOSSettings/tune}, hold: true}
  - clear: slow
  - eventually: {api: *status, since: staged}
  - holds: {object: ServerMaintenance/default/tune, match: {spec: {serverPower: On}}}
  - clear: status
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
