apiVersion: bmclab/v1
kind: Scenario
name: ignored-child-is-passed-over
description: A child that is ignored gets no new template and takes no place, until that ends.
tags: [rollouts]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - &host {name: a, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {<<: *host, name: b}

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersionSet
      metadata: {name: all}
      spec:
        unmanagedServerSelector: {}
        rollout: {maxInProgress: 1}
        biosVersionTemplate: {version: "2.1", image: {URI: "https://images.invalid/bios-2.1.bin"}}
  - eventually: {object: BIOSVersionSet/all, match: {status: {completedBIOSVersion: 2}}, condition: {type: Ready, status: True}}
  - annotate: {object: BIOSVersion/all-unmanaged-a, set: {metal.ironcore.dev/operation: ignore}}
  - eventually: {settled: 200ms}
  - patch: {object: BIOSVersionSet/all, merge: {spec: {biosVersionTemplate: {version: "2.2", image: {URI: "https://images.invalid/bios-2.2.bin"}}}}}
  - eventually: {objects: BIOSVersion, match: {spec: {version: "2.2"}}, any: true}
  - name: the second goes first
    holds: {object: BIOSVersion/all-unmanaged-a, match: {spec: {version: "2.1"}}}
  - annotate: {object: BIOSVersion/all-unmanaged-a, set: {metal.ironcore.dev/operation: null}}
  - annotate: {object: UnmanagedServer/b, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSVersion/all-unmanaged-b, condition: {type: Ready, reason: RebootRequired}}
  - host: {bmc: b, do: reboot}
  - eventually: {object: BIOSVersion/all-unmanaged-a, match: {spec: {version: "2.2"}}}
