apiVersion: bmclab/v1
kind: Scenario
name: discovery-follows-its-owner
description: A host that changes hands during its discovery reports to its new owner.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental, started: false}]
fleet: [{name: node, owner: prod, power: On}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: WaitingForRegistration}}
  - instance: {name: prod, do: stop}
  - label:
      object:
        - Secret/default/node-system-0
        - Secret/default/node-system-0-ssh
        - ServerBootConfiguration/default/node-system-0
        - BMCSecret/node
        - Server/node-system-0
        - BMC/node
      set: {metal.ironcore.dev/watch-filter: experimental}
  - instance: {name: canary, do: start}
  - eventually: {api: {from: canary, verb: patch, object: Secret/default/node-system-0, status: 200}}
  - host: {bmc: node, do: reboot}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
