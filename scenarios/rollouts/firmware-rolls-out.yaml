apiVersion: bmclab/v1
kind: Scenario
name: firmware-rolls-out
description: A bad image reaches one host. A corrected one reaches all in turn, and an image on its way is not interrupted by its set.
tags: [rollouts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--resource-polling-interval=100ms]}]
fleet:
  - &host {name: a, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {<<: *host, name: b}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersionSet
      metadata: {name: all, finalizers: [metal.ironcore.dev/biosversionset]}
      spec:
        unmanagedServerSelector: {}
        rollout: {maxInProgress: 1, maxFailed: 0}
        biosVersionTemplate: {version: "2.2", image: {URI: "http://images.invalid/corrupt-bios-2.2.bin"}}
  - eventually: &waits {object: BIOSVersion/all-unmanaged-a, condition: {type: Ready, reason: WaitingForGate, current: true}, within: 5s}
  - annotate: &open {object: UnmanagedServer/a, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: &halted {object: BIOSVersionSet/all, condition: {type: Ready, reason: RolloutHalted, message: all-unmanaged-a}}
  - eventually: &closed {object: UnmanagedServer/a, match: {metadata: {annotations: null}}}
  - annotate: {object: BIOSVersionSet/all, set: {metal.ironcore.dev/operation: retry-child}}
  - name: the child of an unmanaged host takes a retry
    eventually: *waits
  - patch: {object: BIOSVersionSet/all, merge: {spec: {biosVersionTemplate: {image: {URI: "http://images.invalid/bios-2.2.bin"}}}}}
  - eventually: {<<: *waits, match: {metadata: {generation: 2}}}
  - annotate: *open
  - eventually: {object: BIOSVersion/all-unmanaged-a, condition: {type: Ready, reason: RebootRequired}}
  - eventually: *closed
  - never: {objects: BIOSVersion, count: 2}

  - name: a state that is lost
    annotate: {object: BIOSVersion/all-unmanaged-a, set: {metal.ironcore.dev/operation: ignore}}
  - patch: {object: BIOSVersion/all-unmanaged-a, merge: {status: {state: Pending}}}
  - patch: {object: BIOSVersionSet/all, merge: {spec: {rollout: {maxFailed: 1}}}}
  - eventually: {object: BIOSVersionSet/all, condition: {type: Ready, current: true}}
  - name: the image still counts as in progress
    holds: {object: BIOSVersionSet/all, match: {status: {inProgressBIOSVersion: 1}}, for: 200ms}
  - annotate: {object: BIOSVersion/all-unmanaged-a, set: {metal.ironcore.dev/operation: null}}

  - host: {bmc: a, do: reboot}
  - eventually: {<<: *waits, object: BIOSVersion/all-unmanaged-b}
  - annotate: {<<: *open, object: UnmanagedServer/b}
  - eventually: {object: BIOSVersion/all-unmanaged-b, condition: {type: Ready, reason: RebootRequired}}
  - host: {bmc: b, do: reboot}
  - eventually: {object: BIOSVersionSet/all, condition: {type: Ready, reason: Completed}, match: {status: {completedBIOSVersion: 2}}}
  - eventually: {settled: 200ms}
  - delete: {object: BIOSVersionSet/all}
  - name: metal-operator's finalizer holds nothing up
    eventually: {objects: BIOSVersion, count: 0, within: 5s}
