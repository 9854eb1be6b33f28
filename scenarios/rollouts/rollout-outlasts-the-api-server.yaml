apiVersion: bmclab/v1
kind: Scenario
name: rollout-outlasts-the-api-server
description: A start counts although it is still on its way when the operator dies, and a failure counts although the cache lacks it.
tags: [rollouts, api-server]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - &host {name: a, owner: prod, enroll: unmanaged, biosVersion: "2.1"}
  - {<<: *host, name: b, labels: {tuned: "true"}}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - fault: {name: unrecorded, api: &status {from: prod, verb: update, kind: BIOSSettingsSet}, status: 500}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {matchLabels: {tuned: "true"}}
        rollout: {maxInProgress: 1, maxFailed: 0}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "1"}}]}
  - eventually: {api: *status, count: {min: 3}}
  - name: a start that cannot be recorded is not made
    never: {api: &create {from: prod, verb: create, kind: BIOSSettings}}

  - fault: {name: late, api: *create, hold: true, times: 1}
  - clear: unrecorded
  - eventually: {api: *create}
  - instance: {name: prod, do: kill}
  - label: {object: UnmanagedServer/a, set: {tuned: "true"}}
  - instance: {name: prod, do: start}
  - eventually: {objects: BIOSSettings, condition: {type: Ready, reason: WaitingForGate}, any: true}
  - clear: late
  - name: the next process keeps the place for it
    never: {objects: BIOSSettings, count: 2, for: 200ms}

  - fault: {name: stale, api: {from: prod, verb: watch, kind: BIOSSettings}, hold: true}
  - fault: {name: refuse, request: {op: WriteBIOS}, status: 400}
  - annotate: {object: UnmanagedServer/b, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSSettings/tune-unmanaged-b, match: {status: {state: Failed}}}
  - patch: {object: BIOSSettingsSet/tune, merge: {spec: {rollout: {maxInProgress: 2}}}}
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, current: true}}
  - name: a failure that only the API server shows starts nothing
    never: {objects: BIOSSettings, count: 2, for: 200ms}
  - clear: stale
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, reason: RolloutHalted}}
---
apiVersion: bmclab/v1
kind: Scenario
name: rollout-mistrusts-its-cache
description: A child that the cache still shows as finished keeps the place that its start has taken.
tags: [rollouts, api-server]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - &host {name: a, owner: prod, enroll: unmanaged, biosVersion: "2.1", labels: {tuned: "true"}}
  - {<<: *host, name: b, labels: {}}

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec: {unmanagedServerSelector: {matchLabels: {tuned: "true"}}, rollout: {maxInProgress: 1}, biosSettingsTemplate: {version: "2.1"}}
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, status: True}, match: {status: {completedBIOSSettings: 1}}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BIOSSettings}, hold: true}
  - patch:
      object: BIOSSettingsSet/tune
      merge: {spec: {biosSettingsTemplate: {settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "1"}}]}}}
  - eventually: {object: BIOSSettings/tune-unmanaged-a, match: {metadata: {generation: 2}}}
  - patch: {object: BIOSSettingsSet/tune, merge: {spec: {biosSettingsTemplate: {settingsFlow: null}}}}
  - label: {object: UnmanagedServer/b, set: {tuned: "true"}}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {fullyLabeledServers: 2}}, condition: {type: Ready, current: true}}
  - name: the first child still has the other template
    never: {objects: BIOSSettings, count: 2, for: 200ms}
  - clear: stale
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, status: True}, match: {status: {completedBIOSSettings: 2}}}
