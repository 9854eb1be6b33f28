apiVersion: bmclab/v1
kind: Scenario
name: bmc-holds-back-its-servers
description: A BMC creates no Server for a system that may be unmanaged, even if it became External during the pass.
tags: [unmanaged]

instances: [{name: prod, started: false, args: [--server-resync-interval=1h]}]
fleet:
  - {name: single, owner: prod}
  - {name: twin, owner: prod, systems: 2}
  - {name: late, owner: prod}
faults: [{name: slow, request: &systems {bmc: late, op: Read, path: /redfish/v1/Systems}, hold: true}]

steps:
  - apply:
      - &host {apiVersion: metal.ironcore.dev/v1alpha1, kind: UnmanagedServer, metadata: {name: single}, spec: {bmcRef: {name: single}}}
      - {<<: *host, metadata: {name: twin}, spec: {bmcRef: {name: twin}}}
  - instance: {name: prod, do: start}
  - eventually: {request: *systems}
  - patch: {object: BMC/late, merge: {spec: {serverLifecycle: External}}}
  - clear: slow
  - eventually: {objects: BMC, condition: {type: Ready, status: True}, count: 3}
  - never: {api: {verb: create, kind: Server}}
  - holds: {object: BMC/single, match: {metadata: {annotations: {metal.ironcore.dev/unmanaged-systems: /redfish/v1/Systems/1}}}}
  - name: one that has not chosen its system holds all of them back, but marks none
    holds: {object: BMC/twin, match: {metadata: {annotations: null}}}

  - patch: {object: UnmanagedServer/twin, merge: {spec: {systemURI: /redfish/v1/Systems/2}}}
  - eventually: {object: BMC/twin, match: {metadata: {annotations: {metal.ironcore.dev/unmanaged-systems: /redfish/v1/Systems/2}}}}
  - holds: {object: Server/twin-system-0, exists: true}
  - holds: {objects: Server, count: 1}
