apiVersion: bmclab/v1
kind: Scenario
name: deletion-outlasts-failures
description: A deleted BMCUser stays until its account is gone, whichever read or write fails on the way.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &bmc {name: service, owner: prod, enroll: unmanaged}
  - {<<: *bmc, name: list}
  - {<<: *bmc, name: member}
  - {<<: *bmc, name: refusing}
  - {<<: *bmc, name: slots, profile: dell}
  - {<<: *bmc, name: starting}
  - {<<: *bmc, name: unconfirmed}

steps:
  - apply:
      - &user
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: service}
        spec: {<<: &robot {userName: robot, roleID: Operator}, bmcRef: {name: service}}
      - {<<: *user, metadata: {name: list}, spec: {<<: *robot, bmcRef: {name: list}}}
      - {<<: *user, metadata: {name: member}, spec: {<<: *robot, bmcRef: {name: member}}}
      - {<<: *user, metadata: {name: refusing}, spec: {<<: *robot, bmcRef: {name: refusing}}}
      - {<<: *user, metadata: {name: slots}, spec: {<<: *robot, bmcRef: {name: slots}}}
      - {<<: *user, metadata: {name: starting}, spec: {<<: *robot, bmcRef: {name: starting}}}
      - {<<: *user, metadata: {name: unconfirmed}, spec: {<<: *robot, bmcRef: {name: unconfirmed}}}
  - eventually: {objects: BMCUser, condition: {type: Ready, status: True}, count: 7}
  - fault: {name: service, request: {bmc: service, op: Read, path: /redfish/v1/AccountService}, status: 500}
  - fault: {name: list, request: {bmc: list, op: Read, path: /redfish/v1/AccountService/Accounts}, status: 404}
  - fault: {name: member, request: {bmc: member, op: Read, path: /redfish/v1/AccountService/Accounts/2}, status: 500}
  - fault: {name: refusing, request: {bmc: refusing, op: WriteAccount}, status: 403}
  - fault: {name: slots, request: {bmc: slots, op: WriteAccount, method: PATCH}, status: 500}
  - fault: {name: starting, request: {bmc: starting, op: Read, path: /redfish/v1/Managers/BMC}, merge: {Status: {State: Starting}}}
  - label: {object: BMC/starting, set: {look: again}}
  - eventually: {object: BMCUser/starting, condition: {type: Ready, reason: WaitingForBMC}}
  - fault: {name: unconfirmed, api: &confirm {from: prod, verb: get, object: BMC/unconfirmed}, status: 500}
  - delete: {object: [BMCUser/service, BMCUser/list, BMCUser/member, BMCUser/refusing, BMCUser/slots, BMCUser/starting, BMCUser/unconfirmed]}
  - holds: {objects: BMCUser, count: 7, for: 1s}
  - eventually: {objects: BMCUser, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.observedGeneration == object.metadata.generation)", count: 6}
  - eventually: {api: {<<: *confirm, status: 500}, count: {min: 2}}
  - holds: {objects: BMCUser, count: 7}
  - clear: unconfirmed
  - clear: service
  - clear: list
  - clear: member
  - clear: refusing
  - clear: slots
  - clear: starting
  - eventually: {objects: BMCUser, count: 0}
  - holds: {request: {op: WriteAccount, method: DELETE, status: [200, 204]}, count: 6}
  - holds: {bmc: slots, match: {accounts: {robot: null}}}
