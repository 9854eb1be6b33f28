apiVersion: bmclab/v1
kind: Scenario
name: bmc-restarts-for-its-settings
description: A setting that needs a restart gets one on a managed BMC. With an unmanaged host, it waits until someone asks.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: managed, owner: prod, profile: restarting-manager.profile.yaml, firmwareVersion: "7", systems: 2}
  - {name: ironic, owner: prod, profile: restarting-manager.profile.yaml, firmwareVersion: "7", enroll: unmanaged}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - name: tune
    apply:
      - &settings
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: managed}
        spec: {BMCRef: {name: managed}, version: "7", settings: {WebServer.1.Timeout: "600"}}
      - {<<: *settings, metadata: {name: ironic}, spec: {BMCRef: {name: ironic}, version: "7", settings: {WebServer.1.Timeout: "600"}}}
  - eventually: {objects: Server, match: {status: {state: Maintenance}}, count: 2, since: tune}
  - eventually: {object: BMCSettings/managed, match: {status: {state: Applied}}}
  - holds: {request: {bmc: managed, op: ResetManager}, count: 1}

  - eventually: {object: BMCSettings/ironic, condition: {type: Ready, reason: RestartRequired}}
  - never: {request: {bmc: ironic, op: ResetManager}, for: 1s}
  - annotate: {object: BMC/ironic, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMCSettings/ironic, match: {status: {state: Applied}}}
  - holds: {request: {op: WriteManager}, count: 2}
