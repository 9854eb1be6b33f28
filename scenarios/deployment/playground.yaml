apiVersion: bmclab/v1
kind: Scenario
name: playground
description: Two shards on two networks, and BIOS settings that wait at a closed gate.
tags: [deployment]

instances:
  - {name: prod, networks: [az-a]}
  - {name: canary, watchFilter: experimental, networks: [az-b]}
fleet:
  - {name: rack, count: 2, profile: dell, network: az-a, owner: prod}
  - {name: legacy, network: az-a, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", bios: {ProcTurboMode: Enabled}}
  - {name: spare, profile: hpe, network: az-b, owner: canary}

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: no-turbo}
      spec:
        unmanagedServerRef: {name: legacy}
        version: "2.1"
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  # `bmclab up` stops here.
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 3}
  - eventually: {object: BIOSSettings/no-turbo, condition: {type: Ready, reason: WaitingForGate}}
