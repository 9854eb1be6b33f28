apiVersion: bmclab/v1
kind: Scenario
name: overdue-shutdown-is-repeated-or-forced
description: A shutdown that is ignored is sent again once it is overdue, and becomes a power cut only with --enforce-power-off.
tags: [faults]
requires: [reference-behaviour]

instances:
  - {name: gentle, args: [--server-resync-interval=1h, --power-polling-timeout=1h]}
  - {name: forceful, watchFilter: forceful, args: [--server-resync-interval=1h, --power-polling-timeout=1h, --enforce-power-off]}
fleet:
  - {name: spared, owner: gentle, quirks: pxe-ignores-shutdown}
  - {name: cut, owner: forceful, quirks: pxe-ignores-shutdown}

steps:
  - eventually:
      objects: Server
      match: {status: {state: Available, powerState: On}}
      condition: {type: WaitingForPowerOff, status: True}
      count: 2
  - holds: {request: {op: Power}, count: 4, for: 750ms}
  - name: overdue
    patch:
      object: Server/spared-system-0
      merge: &long-ago
        status:
          conditions:
            - {type: WaitingForPowerOff, status: True, reason: WaitingForPowerOff, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}
  - fault: {name: stuck, request: {bmc: cut, op: Read, path: /redfish/v1/Systems/1}, merge: {PowerState: PoweringOff}}
  - eventually: {object: Server/cut-system-0, match: {status: {powerState: PoweringOff}}}
  - patch: {object: Server/cut-system-0, merge: *long-ago}
  - eventually: {bmc: cut, match: {power: Off}}
  - clear: stuck
  - eventually: {request: {bmc: spared, op: Power}, since: overdue}
  - eventually: {object: Server/cut-system-0, condition: {type: Ready, reason: Available}}
  - holds: {bmc: spared, match: {power: On}, for: 1s}
  - holds: {request: {op: Power}, since: overdue, count: 2}
  - never: {object: Server/spared-system-0, condition: {type: Ready, status: True}}
