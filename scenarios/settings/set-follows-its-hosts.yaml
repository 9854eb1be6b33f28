apiVersion: bmclab/v1
kind: Scenario
name: set-follows-its-hosts
description: A set serves each matching host that has no settings, and leaves alone a child that is at work or whose host is out of sight.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &host {name: a, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", labels: {tuned: "true"}}
  - {<<: *host, name: b}
  - {<<: *host, name: served}
  - {<<: *host, name: moving}
  - {name: managed, owner: prod, biosVersion: "2.1"}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 4}
  - eventually: {object: Server/managed-system-0, condition: {type: Ready, reason: Available}}
  - annotate: {object: UnmanagedServer/moving, set: {metal.ironcore.dev/moving: "true"}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: own}
      spec: {unmanagedServerRef: {name: served}, version: "1"}
  - eventually: {object: BIOSSettings/own, match: {status: {state: Applied}}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {matchExpressions: [{key: tuned, operator: In}]}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready}}
  - holds: {object: BIOSSettingsSet/tune, condition: {type: Ready, reason: InvalidSpec}}
  - patch: {object: BIOSSettingsSet/tune, merge: {spec: {unmanagedServerSelector: {matchExpressions: [{key: tuned, operator: Exists}]}}}}
  - eventually: {object: BIOSSettingsSet/tune, expr: object.status.pendingBIOSSettings >= 2}
  - holds: {objects: BIOSSettings, count: 3}
  - holds:
      object: BIOSSettingsSet/tune
      match: {status: {fullyLabeledServers: 4, availableBIOSSettings: 2}}
      condition: {type: Ready, status: False, reason: WaitingForChildren, message: 0 of 3}
  - annotate: {object: UnmanagedServer/moving, set: {metal.ironcore.dev/moving: null}}
  - eventually: {object: BIOSSettings/tune-unmanaged-moving, exists: true}

  - annotate: {object: UnmanagedServer/a, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {inProgressBIOSSettings: 1, pendingBIOSSettings: 2}}, within: 10s}
  - label: {object: UnmanagedServer/moving, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - label: {object: UnmanagedServer/a, set: {tuned: null}}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {fullyLabeledServers: 2}}}
  - never: {api: {verb: delete, kind: BIOSSettings}}
  - patch:
      object: BIOSSettingsSet/tune
      merge: {spec: {biosSettingsTemplate: {settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Sometimes}}]}}}
  - eventually: {object: BIOSSettingsSet/tune, expr: object.status.failedBIOSSettings >= 1}
  - holds: {object: BIOSSettings/tune-unmanaged-b, match: {status: {state: Failed}}}
  - name: a child that is InProgress keeps its template, and the user's own settings are not touched
    holds: {objects: BIOSSettings, match: {metadata: {generation: 1}}, count: 2}
  - host: {bmc: a, do: reboot}
  - eventually: {object: BIOSSettings/tune-unmanaged-a, exists: false}

  - name: a host that loses its settings gets a child
    delete: {object: BIOSSettings/own}
  - eventually: {object: BIOSSettings/tune-unmanaged-served, exists: true}
  - patch: {object: BIOSSettingsSet/tune, merge: {spec: {serverSelector: {matchLabels: {tuned: "true"}}}}}
  - eventually: {object: BIOSSettingsSet/tune, expr: "object.status.conditions[0].observedGeneration == 4 && object.status.failedBIOSSettings == 2"}
  - never: {object: BIOSSettings/tune-managed-system-0, exists: true, for: 500ms}
  - label: {object: Server/managed-system-0, set: {tuned: "true"}}
  - eventually: {object: BIOSSettings/tune-managed-system-0, match: {spec: {serverRef: {name: managed-system-0}}}, within: 10s}

  - delete: {object: BIOSSettingsSet/tune}
  - name: names that are too long are shortened, each in its own way
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata:
        name: "long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-\
          long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-\
          long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long"
      spec: {unmanagedServerSelector: {}, biosSettingsTemplate: {version: "2.1"}}
  - eventually: {objects: BIOSSettings, expr: size(object.metadata.name) == 253, count: 3, within: 10s}
