apiVersion: bmclab/v1
kind: Scenario
name: bmc-restart-has-a-deadline
description: After the waiting interval, a BMC that never went down is in use again, and one that never came back is in Error.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod, args: [--bmc-reset-waiting-interval=2s]}]
fleet:
  - {name: stays, owner: prod, enroll: unmanaged}
  - {name: dies, owner: prod, enroll: unmanaged}

steps:
  - eventually: {objects: BMC, condition: {type: Ready, status: True}, count: 2}
  - fault: {name: needed, request: {op: WriteManager}, merge: {"@Message.ExtendedInfo": [{MessageId: Base.1.16.ResetRequired}]}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tag, annotations: {metal.ironcore.dev/operation: allow-in-progress-delete}}
      spec: {BMCRef: {name: dies}, version: "1.0.0", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: RestartRequired}}
  - fault: {name: deaf, request: {bmc: stays, op: ResetManager}, status: 204}
  - fault: {name: down, request: {bmc: dies, op: Read}, when: {after: managerReset}, status: 503}
  - name: ask
    annotate: {object: [BMC/stays, BMC/dies], set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMC/dies, condition: {type: Reset, status: True}, since: ask}
  - eventually: {object: BMC/dies, match: {status: {state: Error}}, within: 15s}
  - name: settings that waited for it can then be deleted
    delete: {object: BMCSettings/tag}
  - eventually: {object: BMCSettings/tag, exists: false, within: 10s}
  - eventually: {object: BMC/stays, match: {status: {state: Enabled}}, condition: {type: Reset, reason: ResetComplete}, within: 15s}
  - holds: {request: {op: ResetManager}, count: 2}
