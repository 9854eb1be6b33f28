apiVersion: bmclab/v1
kind: Scenario
name: bios-values-are-checked
description: Each value that the BIOS cannot take is named before any write, and values at a bound are taken.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec: {version: "2.1"}
  - eventually: &judged {object: BIOSSettings/tune, expr: object.status.observedGeneration == object.metadata.generation}
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: InvalidSpec}}

  - patch:
      object: BIOSSettings/tune
      merge:
        spec:
          unmanagedServerRef: {name: node}
          settingsFlow:
            - name: all
              priority: 1
              settings:
                AdminPhone: "12345678901234567890123456789012345678901234567890123456789012345"
                Missing: "1"
                ProcTurboMode: Sometimes
                PxeRetryCount: "11"
                SetupPassword: Setup-pass-1
                SriovEnabled: perhaps
                SystemModelName: Other
  - eventually: *judged
  - holds:
      object: BIOSSettings/tune
      match: {status: {state: Failed, failedAttempts: null}}
      condition:
        type: Ready
        reason: SettingsValidationFailed
        message: >-
          AdminPhone: the length must be at most 64;
          Missing: there is no such attribute;
          ProcTurboMode: must be one of Enabled, Disabled;
          PxeRetryCount: the value must be at most 10;
          SetupPassword: a password cannot be read back, so it cannot be managed;
          SriovEnabled: must be true or false;
          SystemModelName: is read-only
  - name: another version explains the problems
    patch: {object: BIOSSettings/tune, merge: {spec: {version: "9.9"}}}
  - eventually: *judged
  - holds: {object: BIOSSettings/tune, match: {status: {state: Pending}}, condition: {type: Ready, reason: VersionUpdatePending}}

  - patch:
      object: BIOSSettings/tune
      merge: {spec: {version: "2.1", settingsFlow: [{name: a, priority: 1, settings: {PxeRetryCount: "-1"}}]}}
  - eventually: *judged
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, message: must be at least 0}}
  - patch: {object: BIOSSettings/tune, merge: {spec: {settingsFlow: [{name: a, priority: 1, settings: {PxeRetryCount: "1.5"}}]}}}
  - eventually: *judged
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, message: must be a whole number}}

  - patch:
      object: BIOSSettings/tune
      merge: {spec: {settingsFlow: [&zero {name: a, priority: 1, settings: {PxeRetryCount: "0"}}, {<<: *zero, name: b}]}}
  - eventually: *judged
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: SettingsDuplicateKeys, message: both set PxeRetryCount}}
  - patch: {object: BIOSSettings/tune, merge: {spec: {settingsFlow: [*zero, {name: a, priority: 2}]}}}
  - eventually: *judged
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: SettingsDuplicateKeys, message: two steps are named}}

  - name: the lower bound
    patch: {object: BIOSSettings/tune, merge: {spec: {settingsFlow: [*zero]}}}
  - eventually: *judged
  - holds: &valid {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - name: the upper bounds, with a length in characters and not in bytes
    patch:
      object: BIOSSettings/tune
      merge:
        spec:
          settingsFlow:
            - name: a
              priority: 1
              settings: {PxeRetryCount: "10", AdminPhone: "é234567890123456789012345678901234567890123456789012345678901234"}
  - eventually: *judged
  - holds: *valid
  - name: what the host has already, in other spellings and read-only too
    patch:
      object: BIOSSettings/tune
      merge:
        spec:
          settingsFlow:
            - {name: a, priority: 1, settings: {PxeRetryCount: "03", SriovEnabled: "False", SystemModelName: Simulated Server}}
  - eventually: *judged
  - holds:
      object: BIOSSettings/tune
      match: {status: {state: Applied, flowState: [{name: a, priority: 1, flowState: Applied}]}}
      expr: has(object.status.lastAppliedTime) && has(object.status.flowState[0].lastAppliedTime)
  - never: {request: {op: Write}}
