apiVersion: bmclab/v1
kind: Scenario
name: wrong-version-can-be-given-up
description: An update whose version never shows gives its host back soon, once its spec is corrected or it is deleted, but not while its task is at work.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--firmware-settle-time=300ms]}]
fleet:
  - {name: corrected, owner: prod, biosVersion: "2.1"}
  - {name: deleted, owner: prod, biosVersion: "2.1"}
  - {name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}

steps:
  - each: {bmc: [corrected, deleted]}
    steps:
      - apply:
          apiVersion: metal.ironcore.dev/v1alpha1
          kind: BIOSVersion
          metadata: {name: "${each.bmc}"}
          spec:
            serverRef: {name: "${each.bmc}-system-0"}
            version: v2.1
            image: {URI: "https://images.invalid/bios-2.1.bin"}
            serverMaintenancePolicy: Enforced
  - eventually: {objects: BIOSVersion, condition: {type: Ready, reason: Verifying}, count: 2}
  - fault: {name: installing, request: {bmc: deleted, op: Read, path: "*/TaskService/Tasks/*"}, merge: {TaskState: Running}}
  - patch: {object: BIOSVersion/corrected, merge: {spec: {version: "2.1"}}}
  - {name: deletion, delete: {object: BIOSVersion/deleted}}
  - eventually: {object: BIOSVersion/corrected, match: {status: {state: Completed}}, within: 10s}
  - name: the host may still be installing the image
    never: {object: BIOSVersion/deleted, exists: false, since: deletion, for: 2s}
  - clear: installing
  - eventually: {object: BIOSVersion/deleted, exists: false, within: 10s}
  - eventually: {objects: ServerMaintenance, count: 0}

  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersion
      metadata: {name: unmanaged}
      spec: {unmanagedServerRef: {name: node}, version: v2.1, image: {URI: "https://images.invalid/bios-2.1.bin"}}
  - include: ../steps/pass-the-gate.yaml
  - host: {bmc: node, do: reboot}
  - patch: {object: BIOSVersion/unmanaged, merge: {spec: {version: "2.1"}}}
  - name: an unmanaged host is given up too
    eventually: {object: BIOSVersion/unmanaged, match: {status: {state: Completed}}, within: 15s}
  - holds: {request: {op: Update}, count: 3}
