apiVersion: bmclab/v1
kind: Scenario
name: failed-check-stops-the-write
description: No write goes to a BMC while any one of the reads that must come before it fails.
tags: [api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=300ms]}]
fleet:
  - {name: server, owner: prod}
  - {name: endpoint, owner: prod, enroll: endpoint}
  - {name: rivals, owner: prod}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 3}
  - fault: {name: rivals, api: {from: prod, verb: list, kind: UnmanagedServer}, status: 500}
  - name: first
    host: {bmc: rivals, do: powerOn}
  - eventually: {api: {verb: list, kind: UnmanagedServer}, since: first}
  - never: {request: {op: Write}, since: first, for: 2500ms}
  - eventually: {api: {verb: list, kind: UnmanagedServer}, since: first, count: {min: 2}}
  - never: {request: {op: Write}, since: first}
  - clear: rivals
  - eventually: {bmc: rivals, match: {power: Off}}

  # A pass may begin with a get of its Server. Here that has passed by the time the fault is set.
  - name: second
    fault: {name: slow, api: {from: prod, verb: get, object: BMC/server}, hold: true}
  - fault: {name: endpoint, api: {from: prod, verb: get, object: Endpoint/endpoint}, status: 500}
  - host: {bmc: server, do: powerOn}
  - host: {bmc: endpoint, do: powerOn}
  - eventually: {api: {verb: get, object: BMC/server}, since: second}
  - name: confirm
    fault: {name: server, api: {from: prod, verb: get, object: Server/server-system-0}, status: 500}
  - clear: slow
  - eventually: {api: {verb: get, object: Endpoint/endpoint}, since: second}
  - never: &none {request: {bmc: [server, endpoint], op: Write}, since: second, for: 2s}
  - eventually: {api: {verb: get, object: Server/server-system-0}, since: confirm, count: {min: 2}}
  - eventually: {api: {verb: get, object: Endpoint/endpoint}, since: second, count: {min: 2}}
  - never: {<<: *none, for: 0s}
  - clear: server
  - clear: endpoint
  - eventually: {bmc: server, match: {power: Off}}
  - eventually: {bmc: endpoint, match: {power: Off}}
