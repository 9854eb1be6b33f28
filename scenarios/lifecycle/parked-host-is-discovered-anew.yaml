apiVersion: bmclab/v1
kind: Scenario
name: parked-host-is-discovered-anew
description: A report from before a server was parked does not end its discovery.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, power: On}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: WaitingForRegistration}}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: ignore}}
  - host: {bmc: node, do: reboot}
  - eventually: &booted {bmc: node, match: {bootedFrom: network}}
  - name: the host reports every second
    holds: {<<: *booted, for: 2s}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: park}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Parked}}}
  - name: unpark
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: unpark}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Available}}}
  - name: it has booted again
    holds: {sequence: [{request: {op: SetBoot}}, {request: {op: Power, body: {ResetType: "On"}}}], since: unpark}
