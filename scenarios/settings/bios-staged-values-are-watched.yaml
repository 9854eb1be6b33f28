apiVersion: bmclab/v1
kind: Scenario
name: bios-staged-values-are-watched
description: Nothing is rebooted while someone else has values staged, and values that vanish are a failure.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - fault: {name: foreign, request: &pending {op: Read, path: /redfish/v1/Systems/1/Bios/Settings}, merge: {Attributes: {PxeRetryCount: 9}}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenancePolicy: Enforced
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready}}
  - holds:
      object: BIOSSettings/tune
      match: {status: {state: Failed, failedAttempts: null}}
      condition: {type: Ready, reason: PendingSettingsCheck, message: PxeRetryCount}
  - never: {api: {verb: create, kind: ServerMaintenance}}

  - fault: {name: stuck, request: {op: Power}, status: 409}
  - name: no retry is needed once they are gone
    clear: foreign
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: Rebooting}}
  - eventually: {request: {op: Power, status: 409}}
  - name: vanish
    fault: {name: vanish, request: *pending, merge: {Attributes: {ProcTurboMode: null}}}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Failed}}, within: 10s}
  - holds:
      object: BIOSSettings/tune
      match: {status: {failedAttempts: 1}}
      condition: {type: Ready, reason: UnknownPendingSettingState}
      for: 1s
  - holds: {request: {op: WriteBIOS}, count: 1}
  - never: {api: {verb: delete, kind: ServerMaintenance}}

  - name: settings for another version hand the Server back
    patch: {object: BIOSSettings/tune, merge: {spec: {version: "9.9"}}}
  - eventually: {object: BIOSSettings/tune, match: {status: {flowState: null}}, condition: {type: Ready, reason: VersionUpdatePending}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}, within: 10s}
