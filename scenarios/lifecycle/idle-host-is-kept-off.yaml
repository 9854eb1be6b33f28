apiVersion: bmclab/v1
kind: Scenario
name: idle-host-is-kept-off
description: An idle server costs no write and no new login. If someone switches it on, it is switched off, once it has settled.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=300ms]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {objects: Event, match: &available {type: Normal, reason: Available}, any: true}
  - name: settling
    eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: settling, count: {min: 2}}
  - name: idle
    eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: idle, count: {min: 3}}
  - never: {api: {verb: [create, update, patch], kind: [Server, BMC]}, since: idle}
  - never: {request: {op: Read, path: [/redfish/v1/Systems, /redfish/v1/Managers]}, since: idle}
  - holds: {request: {op: Login}, count: 1}
  - name: a new status with the same reason
    fault: {name: renamed, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {SKU: other}}
  - eventually: {object: Server/node-system-0, match: {status: {sku: other}}}
  - clear: renamed
  - eventually: {object: Server/node-system-0, expr: "object.status.?sku.orValue('') != 'other'"}
  - name: an event is not repeated in a series
    never: {objects: Event, match: *available, expr: has(object.series), any: true}
  - name: an event is not repeated for a new status
    holds: {objects: Event, match: *available, count: 1, for: 500ms}
  - name: routine waits get no event
    never: {objects: Event, expr: "object.reason.startsWith('WaitingFor') || object.reason == 'Prepared'", any: true}

  - name: starting
    fault: {name: starting, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {PowerState: PoweringOn}}
  - host: {bmc: node, do: powerOn}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, status: False, reason: WaitingForPowerOff}}
  - never: {request: {op: Power}, since: starting, for: 500ms}
  - clear: starting
  - eventually: {bmc: node, match: {power: Off}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}

  - name: a state that this operator does not know
    patch: {object: Server/node-system-0, merge: {status: {state: Error}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, status: False, message: in state "Error" alone}}
  - name: alone
    host: {bmc: node, do: powerOn}
  - eventually: {object: Server/node-system-0, match: {status: {state: Error, powerState: On}}}
  - never: {request: {op: Write}, since: alone}
