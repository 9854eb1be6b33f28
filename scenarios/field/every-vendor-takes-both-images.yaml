apiVersion: bmclab/v1
kind: Scenario
name: every-vendor-takes-both-images
description: The BIOS and the BMC are updated on each vendor, once each, from a server that wants a login.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet:
  - {name: generic, owner: prod}
  - {name: dell, owner: prod, profile: dell, quirks: task-awaits-boot}
  - {name: hpe, owner: prod, profile: hpe}
  - {name: lenovo, owner: prod, profile: lenovo, quirks: bmc-image-waits}
  - {name: supermicro, owner: prod, profile: supermicro, quirks: update-needs-targets}

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 5}
  - apply:
      - {apiVersion: v1, kind: Secret, metadata: {name: images}, stringData: {username: image-reader, password: open-sesame-42}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSVersionSet
        metadata: {name: all}
        spec:
          serverSelector: {}
          biosVersionTemplate:
            version: "2.2"
            image: {URI: "https://images.invalid/private/bios-2.2.bin", secretRef: {namespace: default, name: images}}
            serverMaintenancePolicy: Enforced
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCVersionSet
        metadata: {name: all}
        spec:
          bmcSelector: {}
          bmcVersionTemplate:
            version: "7.1"
            image: {URI: "http://image-reader:open-sesame-42@images.invalid/private/bmc-7.1.bin?signature=Signed-for-a-day-1"}
            serverMaintenancePolicy: Enforced
  - eventually: {object: BIOSVersionSet/all, match: {status: {completedBIOSVersion: 5}}}
  - eventually: {object: BMCVersionSet/all, match: {status: {completedBMCVersion: 5}}}
  - holds:
      bmc: [generic, dell, hpe, lenovo, supermicro]
      match: {biosVersion: "2.2", firmwareVersion: "7.1", updates: {installed: 2, failed: 0}}
  - holds: {request: {op: Update}, count: 10}
  - holds: {request: {bmc: lenovo, op: ResetManager}, count: 1}
  - never: {request: {bmc: [generic, dell, hpe, supermicro], op: ResetManager}}
  - eventually: {objects: ServerMaintenance, count: 0}
