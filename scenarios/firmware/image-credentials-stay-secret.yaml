apiVersion: bmclab/v1
kind: Scenario
name: image-credentials-stay-secret
description: The image's user name and password reach the BMC the right way round, and no status or log, although the BMC repeats them.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - fault:
      name: echo
      request: {op: Update}
      status: 400
      body: '{"error": {"message": "image-reader cannot fetch https://images.invalid/private/bios-2.2.bin?user=image-reader&sig=s1gned with open-sesame-42; bad user=image-reader&sig=s1gned"}}'
      times: 1
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersion
      metadata: {name: bios}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.2"
        image: {URI: "https://images.invalid/private/bios-2.2.bin?user=image-reader&sig=s1gned", secretRef: {name: images, namespace: default}}
  - name: without its Secret, it spends the opening on nothing
    include: ../steps/pass-the-gate.yaml
  - holds: {object: BIOSVersion/bios, condition: {type: Ready, reason: NotFound, message: Secret "images"}}
  - never: {request: {op: Update}}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: images}, stringData: {username: image-reader, password: open-sesame-42}}
  - eventually: {object: BIOSVersion/bios, condition: {type: Ready, reason: WaitingForGate}}

  - include: ../steps/pass-the-gate.yaml
  - name: each secret is hidden whole
    holds:
      object: BIOSVersion/bios
      condition: {type: Ready, reason: UpgradeIssueFailed, message: "*** cannot fetch https://images.invalid/private/bios-2.2.bin?*** with ***; bad ***"}
  - name: a new opening is no retry
    include: ../steps/pass-the-gate.yaml
  - holds: {request: {op: Update}, count: 1}

  - annotate: {object: BIOSVersion/bios, set: {metal.ironcore.dev/operation: retry}}
  - eventually: {object: BIOSVersion/bios, condition: {type: Ready, reason: WaitingForGate}}
  - include: ../steps/pass-the-gate.yaml
  - holds: {object: BIOSVersion/bios, condition: {type: Ready, reason: RebootRequired}}
  - never: {log: {from: prod, contains: s1gned}}
