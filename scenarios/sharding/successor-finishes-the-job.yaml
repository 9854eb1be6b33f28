apiVersion: bmclab/v1
kind: Scenario
name: successor-finishes-the-job
description: The leader is killed as the BMC takes a BIOS write, and the other replica finishes without a second one.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod, replicas: 2}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault: {name: write, request: {op: WriteBIOS}, holdReply: true}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {request: {op: WriteBIOS, applied: true}}
  - instance: {name: prod, do: kill, replica: leader}
  - clear: write
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - holds: {request: {op: WriteBIOS}, count: 1}
