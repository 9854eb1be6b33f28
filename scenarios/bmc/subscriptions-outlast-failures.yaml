apiVersion: bmclab/v1
kind: Scenario
name: subscriptions-outlast-failures
description: No failed read or write leaves a BMC with a subscription too many or too few, or with one that no finalizer covers.
tags: [bmc]

instances: [{name: prod, started: false, args: [--event-url=http://192.0.2.1:10001, --event-port=0, --server-resync-interval=500ms]}]
fleet:
  - &bmc {name: service, owner: prod, enroll: unmanaged}
  - {<<: *bmc, name: list}
  - {<<: *bmc, name: alerts}
  - {<<: *bmc, name: lossy}
  - {<<: *bmc, name: finalizer}
faults:
  - {name: service, request: {bmc: service, op: Read, path: /redfish/v1/EventService}, status: 500}
  - {name: list, request: {bmc: list, op: Read, path: /redfish/v1/EventService/Subscriptions}, status: 500}
  - {name: alerts, request: {bmc: alerts, op: Subscribe}, status: 500, times: 1}
  - {name: lossy, request: {bmc: lossy, op: Subscribe}, loseReply: true, times: 1}
  - {name: finalizer, api: &patch {from: prod, verb: patch, object: BMC/finalizer}, status: 500}

steps:
  - instance: {name: prod, do: start}
  - eventually: {api: *patch, count: {min: 2}}
  - never: {request: {bmc: finalizer, op: Subscribe}}
  - clear: finalizer
  - eventually: {objects: BMC, condition: {type: Subscribed}, count: 5}
  - holds: {object: BMC/service, condition: &unknown {type: Subscribed, status: Unknown}}
  - holds: {object: BMC/list, condition: *unknown}
  - never: {request: {bmc: [service, list], op: Subscribe}}
  - clear: service
  - clear: list
  - eventually: {objects: BMC, condition: {type: Subscribed, status: True}, count: 5, within: 10s}
  - holds:
      request: {op: Subscribe, applied: true, body: {Destination: http://192.0.2.1:10001/serverevents/alerts/alerts, EventFormatType: Event}}
      count: 1
  - holds: {request: {op: Subscribe, applied: true, body: {EventFormatType: MetricReport}}, count: 5}
  - holds: {request: {op: Subscribe, applied: true}, count: 10}
  - name: a BMC whose secret has gone first can still be deleted
    delete: {object: BMCSecret/service}
  - eventually: {object: BMC/service, condition: {type: Ready, reason: NotFound}}
  - delete: {object: BMC/service}
  - eventually: {object: BMC/service, exists: false, within: 10s}
