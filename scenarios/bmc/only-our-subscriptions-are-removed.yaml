apiVersion: bmclab/v1
kind: Scenario
name: only-our-subscriptions-are-removed
description: An owner that takes no events removes the last owner's subscriptions, and leaves everybody else's alone.
tags: [bmc]
requires: [reference-behaviour]

instances:
  - {name: prod, args: [--event-url=http://192.0.2.1:10001, --event-port=0]}
  - {name: quiet, watchFilter: quiet, args: [--server-resync-interval=500ms]}
fleet: [{name: node, owner: prod, enroll: unmanaged, firmwareVersion: "7"}]

steps:
  - eventually: {object: BMC/node, condition: {type: Subscribed}}
  - holds: {object: BMC/node, condition: {type: Subscribed, status: True}}
  - name: one with another context, and one for another BMC object
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: others}
      spec:
        BMCRef: {name: node}
        version: "7"
        settings:
          POST /redfish/v1/EventService/Subscriptions: >-
            {"Destination": "http://192.0.2.1/serverevents/alerts/node", "Context": "monitoring"}
          POST /redfish/v1/EventService/Subscriptions/: >-
            {"Destination": "http://192.0.2.1/serverevents/alerts/node-2", "Context": "metal-operator"}
  - eventually: {object: BMCSettings/others, match: {status: {state: Applied}}}
  - delete: {object: BMCSettings/others}
  - eventually: {object: BMCSettings/others, exists: false}

  - fault: {name: failing, request: {op: Subscribe, method: DELETE}, status: 500}
  - move: {object: BMC/node, to: quiet}
  - eventually: {object: BMC/node, condition: {type: Subscribed, status: Unknown}, within: 10s}
  - holds: {object: BMC/node, expr: size(object.metadata.finalizers) == 1}
  - clear: failing
  - eventually:
      object: BMC/node
      match: {metadata: {finalizers: null}, status: {eventsSubscriptionLink: null, metricsReportSubscriptionLink: null}}
      expr: "!object.status.conditions.exists(c, c.type == 'Subscribed')"
  - holds: {request: {from: quiet, op: Subscribe, applied: true}, count: 2}
  - holds: {request: {method: DELETE, path: [/redfish/v1/EventService/Subscriptions/1, /redfish/v1/EventService/Subscriptions/2], applied: true}, count: 2}
