apiVersion: bmclab/v1
kind: Scenario
name: bios-steps-build-on-each-other
description: A step may set an attribute that an earlier one unlocks, and waits for the job of that one to end.
tags: [hardware]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, biosVersion: "1", profile: dependent-attributes.profile.yaml}]
faults:
  # https://github.com/dsx-ai-factory/libredfish/pull/25 : Bios shows the new values while the job still runs
  - name: job-running
    request: {op: WriteBIOS}
    skip: 1
    times: 1
    status: 400
    body: '{"error": {"@Message.ExtendedInfo": [{"MessageId": "IDRAC.2.8.SYS011"}]}}'

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        version: "1"
        serverMaintenancePolicy: Enforced
        settingsFlow: [{name: child, priority: 2, settings: {PxeDev2Protocol: IPv6}}]
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, message: "PxeDev2Protocol: is read-only"}, within: 10s}
  - patch:
      object: BIOSSettings/tune
      merge:
        spec:
          settingsFlow:
            - {name: child, priority: 2, settings: {PxeDev2Protocol: IPv6}}
            - {name: parent, priority: 1, settings: {PxeDev2EnDis: "1"}}
  - eventually:
      object: BIOSSettings/tune
      expr: object.status.observedGeneration == 2 && object.status.state in ['Applied', 'Failed']
  - holds: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - holds: {bmc: node, match: {bios: {PxeDev2Protocol: IPv6}}}
