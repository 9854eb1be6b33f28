apiVersion: bmclab/v1
kind: Scenario
name: registry-refuses-foreign-hosts
description: A report that a host sends while its Server is out of scope does not end its discovery later.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, power: On}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: WaitingForRegistration}}
  - label: {object: Server/node-system-0, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: Conflict}}
  - host: {bmc: node, do: reboot}
  - name: the host reports to prod
    holds: {bmc: node, match: {power: On}, for: 1200ms}
  - host: {bmc: node, do: powerOff}
  - name: the last report has run out of time
    holds: {bmc: node, match: {power: Off}, for: 1200ms}
  - fault: {name: boot, request: {op: Power}, hold: true}
  - label: {object: Server/node-system-0, set: {metal.ironcore.dev/watch-filter: null}}
  - never: &believed {object: Server/node-system-0, match: {status: {state: Available}}, for: 2s}
  - eventually: {request: {op: Power}}
  - never: {<<: *believed, for: 0s}
  - clear: boot
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
