apiVersion: bmclab/v1
kind: Scenario
name: new-set-counts-the-old-children
description: A set that is deleted and made again starts no child while those of the last are still flashing.
tags: [rollouts]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - &host {name: a, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {<<: *host, name: b}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - hardware: {bmc: a, do: holdUpdates}
  - apply: &set
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersionSet
      metadata: {name: all}
      spec:
        unmanagedServerSelector: {}
        rollout: {maxInProgress: 1}
        biosVersionTemplate: {version: "2.2", image: {URI: "https://images.invalid/bios-2.2.bin"}}
  - annotate: {object: UnmanagedServer/a, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSVersion/all-unmanaged-a, match: {status: {flash: {phase: Running}}}}
  - delete: {object: BIOSVersionSet/all}
  - eventually: {object: BIOSVersion/all-unmanaged-a, expr: has(object.metadata.deletionTimestamp), condition: {type: Ready, current: true}}
  - apply: *set
  - eventually: {object: BIOSVersionSet/all, condition: {type: Ready, reason: WaitingForChildren}}
  - name: the old child has the only place
    holds: {object: BIOSVersionSet/all, match: {status: {rollout: {waiting: 1, inProgress: null}}}}
  - hardware: {bmc: a, do: releaseUpdates}
  - eventually: {object: UnmanagedServer/a, match: {metadata: {annotations: null}}}
  - eventually: {object: BIOSVersionSet/all, expr: size(object.status.rollout.inProgress) == 1}
