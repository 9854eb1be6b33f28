apiVersion: bmclab/v1
kind: Scenario
name: any-trace-ends-a-subscription
description: A process that takes no events removes subscriptions that only a finalizer or only a link speaks of, doubles included.
tags: [bmc]
requires: [reference-behaviour]

instances:
  - {name: prod, args: [--event-url=http://192.0.2.1:10001, --event-port=0]}
  - {name: quiet, watchFilter: quiet, started: false}
fleet:
  - {name: finalizer, owner: prod, enroll: unmanaged}
  - {name: alerts, owner: prod, enroll: unmanaged}
  - {name: metrics, owner: prod, enroll: unmanaged}
  - {name: double, owner: prod, enroll: unmanaged, firmwareVersion: "7"}

steps:
  - eventually: {objects: BMC, condition: {type: Subscribed, status: True}, count: 4}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: double}
      spec:
        BMCRef: {name: double}
        version: "7"
        settings:
          POST /redfish/v1/EventService/Subscriptions: >-
            {"Destination": "http://192.0.2.1:10001/serverevents/alerts/double", "Context": "metal-operator"}
  - eventually: {object: BMCSettings/double, match: {status: {state: Applied}}}
  - name: a new process keeps one of two that are the same
    instance: {name: prod, do: restart}
  - eventually: {request: {bmc: double, op: Subscribe, method: DELETE}, within: 10s}
  - instance: {name: prod, do: stop}
  - holds: {request: {op: Subscribe, method: DELETE}, count: 1}
  - patch: {object: BMC/finalizer, merge: {status: {eventsSubscriptionLink: null, metricsReportSubscriptionLink: null}}}
  - patch: {object: BMC/alerts, merge: {metadata: {finalizers: null}, status: {metricsReportSubscriptionLink: null}}}
  - patch: {object: BMC/metrics, merge: {metadata: {finalizers: null}, status: {eventsSubscriptionLink: null}}}
  - label:
      object: [BMC/finalizer, BMC/alerts, BMC/metrics, BMCSecret/finalizer, BMCSecret/alerts, BMCSecret/metrics]
      set: {metal.ironcore.dev/watch-filter: quiet}
  - instance: {name: quiet, do: start}
  - eventually: {request: {from: quiet, op: Subscribe, method: DELETE, applied: true}, count: 6, within: 15s}
