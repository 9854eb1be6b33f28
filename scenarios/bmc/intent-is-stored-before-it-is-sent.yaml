apiVersion: bmclab/v1
kind: Scenario
name: intent-is-stored-before-it-is-sent
description: While the API server takes no write, a BMC gets neither a restart nor a POST, since they could then be repeated.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, firmwareVersion: "7"}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - fault: {name: status, api: &status {from: prod, verb: update, kind: BMC}, status: 500}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {api: {<<: *status, status: 500}, count: {min: 2}}
  - never: {request: {op: ResetManager}, for: 500ms}
  - fault: {name: annotation, api: &patch {from: prod, verb: patch, kind: BMC}, status: 500}
  - clear: status
  - eventually: {api: {<<: *patch, status: 500}, count: {min: 2}}
  - never: {request: {op: ResetManager}, for: 500ms}
  - clear: annotation
  - eventually: {object: BMC/node, condition: {type: Reset, reason: ResetComplete}}
  - holds: {request: {op: ResetManager}, count: 1}

  - fault: {name: settings, api: &settings {from: prod, verb: update, kind: BMCSettings}, status: 500}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: alerts}
      spec:
        BMCRef: {name: node}
        version: "7"
        settings: {POST /redfish/v1/EventService/Subscriptions: '{"Destination": "https://192.0.2.1/alerts"}'}
  - eventually: {request: {op: Read, path: /redfish/v1/EventService/Subscriptions}, count: {min: 3}}
  - never: {request: {op: Subscribe}, for: 500ms}
  - clear: settings
  - eventually: {object: BMCSettings/alerts, match: {status: {state: Applied}}}
  - holds: {request: {op: Subscribe}, count: 1}
