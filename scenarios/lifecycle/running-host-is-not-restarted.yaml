apiVersion: bmclab/v1
kind: Scenario
name: running-host-is-not-restarted
description: A Server that is derived from a running host waits in Discovery until someone restarts the host.
tags: [lifecycle]
requires: [ready-conditions]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, power: On}]

steps:
  - eventually: {request: {op: Write}}
  - never: {request: {op: Power}, for: 2500ms}
  - eventually:
      object: Server/node-system-0
      match: {status: {state: Discovery}}
      condition: {type: Ready, reason: WaitingForRegistration}
  - host: {bmc: node, do: reboot}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
