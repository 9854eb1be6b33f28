apiVersion: bmclab/v1
kind: Scenario
name: restart-is-followed-to-its-end
description: Each restart is over only once the BMC has been away, and a new process waits for it without sending another.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: &ready {object: BMC/node, match: {metadata: {annotations: null}, status: {state: Enabled}}, condition: {type: Ready, status: True}}
  - annotate: &restart {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: &complete {object: BMC/node, condition: {type: Reset, reason: ResetComplete}, within: 10s}
  - name: the last restart's outage does not count for this one
    fault: {name: slow-to-go, request: {op: ResetManager}, status: 204}
  - annotate: *restart
  - eventually: {object: BMC/node, condition: {type: Reset, status: True}, since: the last restart's outage does not count for this one}
  - name: accepted
    eventually: {request: &manager {op: Read, path: /redfish/v1/Managers/BMC}, count: {min: 2}, since: accepted, within: 10s}
  - holds: &restarting {object: BMC/node, match: {status: {state: Pending}}, condition: {type: Reset, status: True}}
  - instance: {name: prod, do: stop}
  - fault: {name: down, request: *manager, status: 503}
  - instance: {name: prod, do: start}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: ConnectionFailed}}
  - holds: *restarting
  - name: a manager that is starting is not back yet
    fault: {name: starting, request: *manager, merge: {Status: {State: Starting}}}
  - clear: down
  - eventually: {object: BMC/node, condition: {type: Ready, reason: WaitingForBMC}}
  - holds: *restarting
  - clear: starting
  - eventually: *complete
  - holds: *ready
  - holds: {request: {op: ResetManager}, count: 2}
  - holds: {request: {op: ResetManager, body: {ResetType: GracefulRestart}}, count: 2}
