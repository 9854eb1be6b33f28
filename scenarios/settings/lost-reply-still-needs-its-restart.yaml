apiVersion: bmclab/v1
kind: Scenario
name: lost-reply-still-needs-its-restart
description: A setting that needs a restart of the BMC is not Applied without one, although the reply to its write was lost.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, profile: restarting-manager.profile.yaml, firmwareVersion: "7", enroll: unmanaged}]

steps:
  - name: start
    fault: {name: lossy, request: {op: WriteManager}, loseReply: true}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tune}
      spec: {BMCRef: {name: node}, version: "7", settings: {WebServer.1.Timeout: "600"}}
  - eventually: &lost {object: BMCSettings/tune, condition: {type: Ready, reason: ConnectionFailed}, since: start}
  - name: a value may read back at once, so only the status knows of the restart
    never: {<<: *lost, match: {status: {awaitsRestartAfter: null}}}
  - eventually: {object: BMCSettings/tune, condition: {type: Ready, reason: RestartRequired}}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMCSettings/tune, match: {status: {state: Applied}}}
  - holds: {request: {op: WriteManager}, count: 1}
