apiVersion: bmclab/v1
kind: Scenario
name: bios-roll-out
description: A BIOS change goes over 20 unmanaged hosts in batches of 5. A BMC that dies midway holds nobody up, and catches up later.
tags: [everyday, unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - &batch {name: a, count: 5, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", labels: {batch: a}}
  - {<<: *batch, name: b, labels: {batch: b}}
  - {<<: *batch, name: c, labels: {batch: c}}
  - {<<: *batch, name: d, labels: {batch: d}}

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - eventually: {objects: BIOSSettings, condition: {type: Ready, reason: WaitingForGate}, count: 20}
  - each: {batch: [{name: a, hosts: a, size: 5, done: 5}, {name: b, hosts: b, size: 5, done: 10}]}
    steps: [{include: ../steps/roll-out-batch.yaml}]
  - hardware: {bmc: c-4, do: unplug}
  - each: {batch: [{name: c, hosts: [c-0, c-1, c-2, c-3], size: 4, done: 14}, {name: d, hosts: d, size: 5, done: 19}]}
    steps: [{include: ../steps/roll-out-batch.yaml}]
  - never: {object: BIOSSettingsSet/tune, condition: {type: Ready, status: True}}

  - name: its gate is still open when it is back
    hardware: {bmc: c-4, do: plug}
  - eventually: {object: BIOSSettings/tune-unmanaged-c-4, condition: {type: Ready, reason: RebootRequired}}
  - host: {bmc: c-4, do: reboot}
  - eventually: {object: BIOSSettingsSet/tune, condition: {type: Ready, status: True, current: true}}
  - holds: {bmc: [a, b, c, d], match: {bios: {ProcTurboMode: Disabled}}}
  - holds: {request: {op: WriteBIOS}, count: 20}
