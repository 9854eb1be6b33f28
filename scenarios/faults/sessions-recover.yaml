apiVersion: bmclab/v1
kind: Scenario
name: sessions-recover
description: A session that has expired is replaced at once, and a BMC that has no sessions gets Basic authentication.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=300ms]}]
fleet:
  - {name: node, owner: prod}
  - {name: basic, owner: prod}
  - {name: full, owner: prod}
  - {name: broken, owner: prod}
  - {name: denied, owner: prod}
faults:
  - {name: no-sessions, request: {bmc: basic, op: Login}, status: 405}
  - {name: no-room, request: {bmc: full, op: Login}, status: 503}
  - {name: bug, request: {bmc: broken, op: Login}, status: 500}
  - {name: no-rights, request: {bmc: denied, op: Read, path: /redfish/v1/Managers}, status: 401}

steps:
  - eventually: {object: BMC/broken, condition: {type: Ready}}
  - holds: {object: BMC/broken, condition: {type: Ready, reason: InternalServerError}}
  - name: only a refused password is slow to be tried again
    clear: bug
  - eventually: {object: BMC/broken, condition: {type: Ready, status: True}, within: 20s}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 4}
  - holds: {request: {bmc: [basic, full], op: Login}, count: 2}
  - eventually: {object: BMC/denied, condition: {type: Ready, reason: AuthenticationFailed}}
  - name: a new session that is refused at once counts as a wrong password
    holds: {bmc: denied, match: {sessions: 0}}

  - name: expire
    fault: {name: expired, request: {bmc: node, op: Read}, status: 401, times: 1}
  - eventually: {request: {bmc: node, op: Login, status: 201}, since: expire}
  - name: a BMC that has forgotten its client may have restarted
    eventually: {request: {bmc: node, op: Read, path: /redfish/v1/Systems}, since: expire}
  - holds: {bmc: node, match: {sessions: 1}}
  - never: {object: BMC/node, condition: {type: Ready, status: False}, since: expire}
  - never: {object: Server/node-system-0, condition: {type: Ready, status: False}, since: expire}

  - name: outage
    fault: {name: outage, request: {bmc: node, op: Read, path: /redfish/v1/Managers/*}, status: 503}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: ConnectionFailed}}
  - name: a Server does not add to the load of a BMC that fails
    eventually: {object: Server/node-system-0, condition: {type: Ready, reason: WaitingForBMC}}
  - clear: outage
  - eventually: {request: {bmc: node, op: Read, path: /redfish/v1/Systems}, since: outage}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}

  - name: another manager
    patch: {object: BMC/node, merge: {spec: {bmcUUID: 00000000-0000-4000-8000-000000000001}}}
  - eventually: {object: BMC/node, condition: {type: Ready, status: False, message: fits bmcUUID}}
