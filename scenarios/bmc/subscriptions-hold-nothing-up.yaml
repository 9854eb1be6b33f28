apiVersion: bmclab/v1
kind: Scenario
name: subscriptions-hold-nothing-up
description: A BMC that refuses or fails to subscribe is Ready all the same, and can be deleted when it no longer answers.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--event-url=http://192.0.2.1:10001, --event-port=0, --server-resync-interval=500ms]}]
fleet:
  - {name: refusing, owner: prod, enroll: unmanaged}
  - {name: failing, owner: prod, enroll: unmanaged}
  - {name: slow, owner: prod, enroll: unmanaged}
  - {name: bare, owner: prod, enroll: unmanaged}
faults:
  - {name: bare, request: {bmc: bare, op: Read, path: /redfish/v1}, merge: {EventService: null}}
  - {name: refusing, request: {bmc: refusing, op: Subscribe}, status: 400, skip: 1}
  - {name: failing, request: {bmc: failing, op: Subscribe}, status: 500}
  - {name: slow, request: {bmc: slow, op: Subscribe}, hold: true}

steps:
  - instance: {name: prod, do: start}
  - eventually: {request: {bmc: slow, op: Subscribe}}
  - name: the finalizer comes before the first subscription
    holds: {object: BMC/slow, expr: size(object.metadata.finalizers) == 1}
  - clear: slow
  - eventually: {objects: BMC, condition: {type: Ready}, count: 4}
  - holds: {objects: BMC, condition: {type: Ready, status: True}, count: 4}
  - holds:
      object: BMC/slow
      match:
        status:
          eventsSubscriptionLink: /redfish/v1/EventService/Subscriptions/1
          metricsReportSubscriptionLink: /redfish/v1/EventService/Subscriptions/2
  - holds: {object: BMC/refusing, condition: {type: Subscribed, status: False, reason: Refused}}
  - holds: {object: BMC/bare, condition: {type: Subscribed, status: False, message: no event service}}
  - holds: {object: BMC/failing, condition: {type: Subscribed, status: Unknown, reason: ConnectionFailed}}

  - name: a failure is tried again
    clear: failing
  - eventually: {object: BMC/failing, condition: {type: Subscribed, status: True}, within: 10s}
  - name: a refusal is not, and what is in place is not read again
    holds: &once {request: {bmc: refusing, op: Subscribe}, count: 2, for: 2s}
  - name: the back-off is over
    holds: {request: {bmc: slow, op: Read, path: /redfish/v1/EventService}, count: 1}
  - eventually: {request: {bmc: refusing, op: Read, path: /redfish/v1/Managers/BMC}, since: the back-off is over, count: {min: 3}}
  - holds: {<<: *once, for: 0s}

  - fault: {name: dead, request: {bmc: slow, op: Read}, status: 503}
  - delete: {object: BMC/slow}
  - eventually: {object: BMC/slow, exists: false, within: 10s}
