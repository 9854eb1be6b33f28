apiVersion: bmclab/v1
kind: Scenario
name: only-off-counts-as-off
description: A Server is not released while its BMC reports any power but Off, and a new process does not repeat the shutdown.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h, --power-polling-timeout=1h]}]
fleet: [{name: stopping, owner: prod}, {name: unknown, owner: prod}, {name: paused, owner: prod}]

steps:
  - apply:
      - &claim {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: a}, spec: {image: "os:1", power: On}}
      - {<<: *claim, metadata: {name: b}}
      - {<<: *claim, metadata: {name: c}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Reserved}, count: 3}
  - fault: {name: deaf, request: {op: Power}, status: 204}
  - fault: {name: stopping, request: {bmc: stopping, op: Read, path: &system /redfish/v1/Systems/1}, merge: {PowerState: PoweringOff}}
  - fault: {name: unknown, request: {bmc: unknown, op: Read, path: *system}, merge: {PowerState: null}}
  - fault: {name: paused, request: {bmc: paused, op: Read, path: *system}, merge: {PowerState: Paused}}
  - name: release
    delete: {object: [ServerClaim/default/a, ServerClaim/default/b, ServerClaim/default/c]}
  - eventually:
      objects: Server
      expr: object.status.state != 'Reserved' || object.status.conditions.exists(c, c.type == 'Ready' && c.reason == 'WaitingForPowerOff')
      count: 3
  - holds: &reserved {objects: Server, match: {status: {state: Reserved}}, count: 3, since: release, for: 750ms}
  - eventually: {objects: Server, condition: {type: WaitingForPowerOff, status: True}, count: 2}
  - eventually: {objects: Server, condition: {type: Ready, reason: WaitingForPowerOff}, count: 3}
  - instance: {name: prod, do: stop}
  - name: again
    instance: {name: prod, do: start}
  - eventually: {request: {bmc: paused, op: Read, path: *system}, since: again, count: {min: 3}}
  - never: {request: {op: Write}, since: again}
  - holds: {<<: *reserved, for: 0s}
