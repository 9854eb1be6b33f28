apiVersion: bmclab/v1
kind: Scenario
name: subscriptions-outlast-failures
description: No failed read or write leaves a BMC with a subscription too many or too few, or with one that no finalizer covers.
tags: [bmc]
requires: [reference-behaviour]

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
  - name: a BMC whose secret is gone or of no use can still be deleted
    delete: {object: BMCSecret/service}
  - patch: {object: BMC/alerts, merge: {spec: {bmcSecretRef: {name: empty}}}}
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: empty}, stringData: {username: nobody}}
  - eventually: {object: BMC/service, condition: {type: Ready, reason: NotFound}}
  - eventually: {object: BMC/alerts, condition: {type: Ready, reason: InvalidAccess}}
  - delete: {object: [BMC/service, BMC/alerts]}
  - eventually: {objects: BMC, count: 3, within: 10s}
  - name: a failure of the API server does not use up a deletion's one try
    fault: {name: slow, request: &list {bmc: list, op: Read, path: /redfish/v1/EventService/Subscriptions}, hold: true}
  - delete: {object: BMC/list}
  - eventually: {request: *list, since: a failure of the API server does not use up a deletion's one try}
  - fault: {name: unconfirmed, api: {from: prod, verb: get, object: BMC/list}, status: 500, times: 2}
  - clear: slow
  - eventually: {object: BMC/list, exists: false}
  - holds: {request: {bmc: list, op: Subscribe, method: DELETE, applied: true}, count: 2}
