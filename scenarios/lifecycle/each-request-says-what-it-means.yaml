apiVersion: bmclab/v1
kind: Scenario
name: each-request-says-what-it-means
description: The BMC gets the gentle kind of each power request, a network boot for one start only, and no override with a shutdown.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms, --enforce-power-off, --power-polling-timeout=1h]}]
fleet: [{name: node, owner: prod, systems: 2}]
faults:
  - name: no-offer
    request: {op: Read, path: /redfish/v1/Systems/1}
    merge: {Actions: {"#ComputerSystem.Reset": {ResetType@Redfish.AllowableValues: null, "@Redfish.ActionInfo": null}}}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - name: claim
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: On, serverRef: {name: node-system-1}}
  - eventually: &reserved {object: Server/node-system-1, match: {status: {powerState: On}}, condition: {type: Ready, reason: Reserved}}
  - holds: {request: {body: {Boot: {BootSourceOverrideEnabled: Once, BootSourceOverrideTarget: Pxe}}}, since: claim, count: 1}
  - holds: {request: {body: {ResetType: On}}, since: claim, count: 1}

  - name: a host that is going down is switched on once it is down
    fault: {name: stopping, request: {op: Read, path: /redfish/v1/Systems/2}, merge: {PowerState: PoweringOff}}
  - host: {bmc: node, system: 1, do: powerOff}
  - eventually: {object: Server/node-system-1, match: {status: {powerState: PoweringOff}}}
  - holds: {request: {op: Write}, since: claim, count: 2, for: 300ms}
  - clear: stopping
  - eventually: *reserved

  - name: off
    patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - eventually: {object: Server/node-system-1, match: {status: {powerState: Off}}, condition: {type: Ready, reason: Reserved}}
  - holds: {request: {op: Write}, since: off, count: 1}
  - holds: {request: {body: {ResetType: GracefulShutdown}}, since: off}
  - name: the host beside it got nothing
    never: {request: {op: Write, path: /redfish/v1/Systems/1*}, since: claim}
