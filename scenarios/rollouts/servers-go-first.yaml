apiVersion: bmclab/v1
kind: Scenario
name: servers-go-first
description: Servers start before UnmanagedServers, whatever their names. A child that waits for its turn still goes with its match.
tags: [rollouts]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: a, owner: prod, enroll: unmanaged, biosVersion: "2.1", labels: {update: "yes"}}
  - {name: z, owner: prod, biosVersion: "2.1"}

steps:
  - eventually: {object: Server/z-system-0, match: {status: {state: Available}}}
  - eventually: {object: UnmanagedServer/a, condition: {type: Ready, status: True}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersionSet
      metadata: {name: all}
      spec:
        serverSelector: {}
        unmanagedServerSelector: {matchLabels: {update: "yes"}}
        rollout: {maxInProgress: 1}
        biosVersionTemplate: {version: "2.1", image: {URI: "https://images.invalid/bios-2.1.bin"}}
  - eventually: {object: BIOSVersionSet/all, match: {status: {completedBIOSVersion: 2}}}
  - name: the Server came first
    holds: {sequence: [{api: {verb: create, object: BIOSVersion/all-z-system-0}}, {api: {verb: create, object: BIOSVersion/all-unmanaged-a}}]}

  - patch: {object: BIOSVersionSet/all, merge: {spec: {rollout: {paused: true}, biosVersionTemplate: {version: "2.2"}}}}
  - eventually: {object: BIOSVersionSet/all, match: {status: {rollout: {waiting: 2}}}}
  - label: {object: UnmanagedServer/a, set: {update: null}}
  - name: its child goes
    eventually: {object: BIOSVersion/all-unmanaged-a, exists: false, within: 10s}
