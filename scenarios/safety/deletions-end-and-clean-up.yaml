apiVersion: bmclab/v1
kind: Scenario
name: deletions-end-and-clean-up
description: A BMCUser that never got an account can be deleted, and one failed read does not leave a deleted BIOS change staged.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: bare, owner: prod, enroll: unmanaged}
  - {name: node, owner: prod, biosVersion: "2.1"}
faults:
  - {name: no-accounts, request: {bmc: bare, op: Read, path: /redfish/v1/AccountService}, status: 404}

steps:
  - {include: ../steps/add-user.yaml, with: {bmc: bare, user: robot}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: Refused}}
  - delete: {object: BMCUser/robot}
  - eventually: {object: BMCUser/robot, exists: false, within: 10s}

  - include: ../steps/reserve-node.yaml
  - fault: {name: stuck, request: {bmc: node, op: Power}, status: 409}
  - {include: ../steps/tune-server.yaml, with: {bmc: node}}
  - eventually: {request: {bmc: node, op: Power, status: 409}}
  - name: settings that have failed are deleted without a reboot
    patch: {object: BIOSSettings/node, merge: {spec: {settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Sideways}}]}}}
  - eventually: {object: BIOSSettings/node, match: {status: {state: Failed}}}
  - holds: {bmc: node, match: {pendingBios: {ProcTurboMode: Disabled}}}
  - name: hiccup
    fault: {name: hiccup, request: {bmc: node, op: Read, path: /redfish/v1/Systems/1/Bios}, status: 500}
  - delete: {object: BIOSSettings/node}
  - eventually: {request: {bmc: node, status: 500}, since: hiccup}
  - name: the operator has seen the deletion
    eventually: {objects: BIOSSettings, expr: "object.status.conditions[0].observedGeneration != object.metadata.generation", count: 0}
  - holds: {object: BIOSSettings/node, exists: true, for: 500ms}
  - clear: hiccup
  - eventually: {object: BIOSSettings/node, exists: false}
  - holds: {bmc: node, match: {pendingBios: {ProcTurboMode: null, PxeRetryCount: null}}}
