apiVersion: bmclab/v1
kind: Scenario
name: bmc-holds-back-its-servers
description: A BMC creates no Server for a system that may be unmanaged, even if it became External during the pass.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--server-resync-interval=1h]}]
fleet:
  - {name: single, owner: prod}
  - {name: trio, owner: prod, systems: 3}
  - {name: late, owner: prod}
faults: [{name: slow, request: &systems {bmc: late, op: Read, path: /redfish/v1/Systems}, hold: true}]

steps:
  - apply:
      - &host {apiVersion: metal.ironcore.dev/v1alpha1, kind: UnmanagedServer, metadata: {name: single}, spec: {bmcRef: {name: single}}}
      - {<<: *host, metadata: {name: trio}, spec: {bmcRef: {name: trio}}}
      - {<<: *host, metadata: {name: third}, spec: {bmcRef: {name: trio}, systemURI: /redfish/v1/Systems/3}}
  - instance: {name: prod, do: start}
  - eventually: {request: *systems}
  - patch: {object: BMC/late, merge: {spec: {serverLifecycle: External}}}
  - clear: slow
  - eventually: {objects: BMC, condition: {type: Ready, status: True}, count: 3}
  - never: {api: {verb: create, kind: Server}}
  - holds: {object: BMC/single, match: {metadata: {annotations: {metal.ironcore.dev/unmanaged-systems: /redfish/v1/Systems/1}}}}
  - name: one that has not chosen its system holds all of them back, but marks none
    holds: {object: BMC/trio, match: {metadata: {annotations: {metal.ironcore.dev/unmanaged-systems: /redfish/v1/Systems/3}}}}

  - patch: {object: UnmanagedServer/trio, merge: {spec: {systemURI: /redfish/v1/Systems/2}}}
  - eventually:
      object: BMC/trio
      match: {metadata: {annotations: {metal.ironcore.dev/unmanaged-systems: "/redfish/v1/Systems/3,/redfish/v1/Systems/2"}}}
      within: 10s
  - name: a pass that was under way has held the first system back, and leaves it to the next
    eventually: {object: Server/trio-system-0, exists: true, within: 10s}
  - holds: {objects: Server, count: 1}
