apiVersion: bmclab/v1
kind: Scenario
name: post-setting-is-never-repeated
description: A POST whose reply is lost cannot be read back, so it is sent again only on request.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, firmwareVersion: "7", enroll: unmanaged}]

steps:
  - fault: {name: lossy, request: {op: Subscribe}, loseReply: true, times: 1}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: alerts}
      spec:
        BMCRef: {name: node}
        version: "7"
        retryPolicy: {maxAttempts: 3}
        settings:
          POST /redfish/v1/EventService/Subscriptions: '{"Destination": "https://192.0.2.1/alerts", "Protocol": "Redfish"}'
  - eventually: {object: BMCSettings/alerts, match: {status: {state: Failed}}, condition: {type: Ready, reason: OutcomeUnknown}}
  - holds: {request: {op: Subscribe}, count: 1, for: 2500ms}
  - annotate: {object: BMCSettings/alerts, set: {metal.ironcore.dev/operation: retry}}
  - eventually: {object: BMCSettings/alerts, match: {status: {state: Applied}}}
  - holds: {request: {op: Subscribe}, count: 2, for: 2500ms}
