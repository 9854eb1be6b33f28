apiVersion: bmclab/v1
kind: Scenario
name: running-host-is-not-restarted
description: A Server that is derived anew from a running host waits in Discovery until someone restarts the host.
tags: [lifecycle]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: On}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - name: forget
    delete: {object: Server/node-system-0}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: WaitingForRegistration}}
  - never: {request: {op: Power}, since: forget, for: 3s}
  - host: {bmc: node, do: reboot}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
