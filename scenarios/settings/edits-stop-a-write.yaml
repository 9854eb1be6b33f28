apiVersion: bmclab/v1
kind: Scenario
name: edits-stop-a-write
description: BMC settings and an account that are edited while the operator waits for the BMC write nothing old.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: settings, owner: prod, enroll: unmanaged, firmwareVersion: "7"}
  - {name: accounts, owner: prod, enroll: unmanaged}
faults:
  # In each case the first read is to compare, and the second comes just before the write.
  - {name: settings, request: &protocol {bmc: settings, op: Read, path: /redfish/v1/Managers/BMC/NetworkProtocol}, hold: true, skip: 1}
  - {name: accounts, request: &service {bmc: accounts, op: Read, path: /redfish/v1/AccountService}, hold: true, skip: 1}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: time, annotations: {metal.ironcore.dev/operation: allow-in-progress-update}}
        spec:
          BMCRef: {name: settings}
          version: "7"
          settings: {PATCH /redfish/v1/Managers/BMC/NetworkProtocol: '{"NTP": {"NTPServers": ["a"]}}'}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: mistake, roleID: ReadOnly, bmcRef: {name: accounts}}
  - eventually: {request: *protocol, count: 2}
  - eventually: {request: *service, count: 2}
  - patch: {object: BMCSettings/time, merge: {spec: {settings: null}}}
  - patch: {object: BMCUser/robot, merge: {spec: {userName: robot}}}
  - clear: settings
  - clear: accounts
  - eventually: {object: BMCSettings/time, match: {status: {observedGeneration: 2, state: Applied}}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, status: True}}
  - never: {request: {op: WriteManager}}
  - holds: {bmc: accounts, match: {accounts: {mistake: null, robot: {enabled: true}}}}
