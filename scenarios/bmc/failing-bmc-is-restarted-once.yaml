apiVersion: bmclab/v1
kind: Scenario
name: failing-bmc-is-restarted-once
description: A BMC that answers 5xx for long enough gets one restart for each outage, unless it has an unmanaged host.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod, args: [--bmc-failure-reset-delay=2s, --server-resync-interval=500ms]}]
fleet:
  - {name: failing, owner: prod}
  - {name: refusing, owner: prod}
  - {name: ironic, owner: prod, enroll: unmanaged}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - eventually: {objects: BMC, condition: {type: Ready, status: True}, count: 3}
  - fault: {name: refusing, request: {bmc: refusing, op: Read, path: /redfish/v1/Managers/BMC}, status: 403}
  - fault: {name: ironic, request: {bmc: ironic, op: Read, path: /redfish/v1/Managers/BMC}, status: 500}
  - eventually: {objects: BMC, match: {status: {state: Error}}, count: 2}
  - fault: {name: failing, request: &manager {bmc: failing, op: Read, path: /redfish/v1/Managers/BMC}, status: 500}
  - name: Redfish cannot restart it, and it has no console
    eventually: &refused {object: BMC/failing, condition: {type: Reset, reason: Refused}}
  - holds:
      object: BMC/failing
      expr: >-
        object.status.conditions.exists(c, c.type == 'Ready' &&
        timestamp(object.status.lastResetTime) - timestamp(c.lastTransitionTime) >= duration('2s'))
  - holds: {<<: *refused, for: 3s}
  - holds: {object: BMC/refusing, match: {status: {state: Error, lastResetTime: null}}}
  - holds: {object: BMC/ironic, match: {status: {state: Error, lastResetTime: null}}}

  - clear: failing
  - eventually: {object: BMC/failing, condition: {type: Ready, status: True}}
  - name: again
    fault: {name: again, request: *manager, status: 500}
  - eventually: {object: BMC/failing, condition: {type: Reset, reason: OutcomeUnknown}, since: again}
