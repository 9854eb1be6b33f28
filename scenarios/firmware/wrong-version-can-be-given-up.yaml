apiVersion: bmclab/v1
kind: Scenario
name: wrong-version-can-be-given-up
description: An update whose version never shows gives its host back soon, once its spec is corrected or it is deleted.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--firmware-settle-time=300ms]}]
fleet:
  - {name: corrected, owner: prod, biosVersion: "2.1"}
  - {name: deleted, owner: prod, biosVersion: "2.1"}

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
  - patch: {object: BIOSVersion/corrected, merge: {spec: {version: "2.1"}}}
  - delete: {object: BIOSVersion/deleted}
  - eventually: {object: BIOSVersion/corrected, match: {status: {state: Completed}}, within: 10s}
  - eventually: {object: BIOSVersion/deleted, exists: false, within: 10s}
  - eventually: {objects: ServerMaintenance, count: 0}
  - holds: {request: {op: Update}, count: 2}
