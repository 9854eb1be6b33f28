apiVersion: bmclab/v1
kind: Scenario
name: rollout-counts-what-it-did-not-start
description: A child that has an automatic retry to come, or that was started before the limit, takes a place.
tags: [rollouts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &host {name: a, owner: prod, enroll: unmanaged, biosVersion: "2.1", firmwareVersion: "1"}
  - {<<: *host, name: b}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - fault: {name: refuse, request: {op: WriteManager}, status: 400}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettingsSet
      metadata: {name: id}
      spec:
        bmcSelector: {}
        rollout: {maxInProgress: 1}
        bmcSettingsTemplate:
          version: "1"
          retryPolicy: {maxAttempts: 10}
          settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}
  - eventually: {object: BMCSettingsSet/id, match: {status: {failedBMCSettings: 1}}}
  - name: its retries are not used up
    never: {objects: BMCSettings, count: 2, for: 300ms}
  # How many of those it has used by the end would depend on the timing.
  - delete: {object: BMCSettingsSet/id}

  - label: {object: UnmanagedServer/b, set: {tuned: "true"}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {matchLabels: {tuned: "true"}}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "1"}}]}
  - eventually: {object: BIOSSettings/tune-unmanaged-b, condition: {type: Ready, reason: WaitingForGate}}
  - patch: {object: BIOSSettingsSet/tune, merge: {spec: {unmanagedServerSelector: {matchLabels: null}, rollout: {maxInProgress: 1}}}}
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, current: true}, match: {status: {fullyLabeledServers: 2}}}
  - name: the earlier child is not finished
    never: {objects: BIOSSettings, count: 2, for: 200ms}
