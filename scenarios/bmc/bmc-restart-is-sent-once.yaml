apiVersion: bmclab/v1
kind: Scenario
name: bmc-restart-is-sent-once
description: A restart of a BMC waits until the BMC answers, is never repeated, and its condition says how it ended.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: BMC/node, condition: {type: Ready, status: True}}
  - name: a BMC that is out of reach keeps the request
    fault: {name: away, request: {op: Read}, drop: true}
  - fault: {name: refuse, request: {op: ResetManager}, status: 400, times: 1}
  - annotate: &restart {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: ConnectionFailed}, since: a BMC that is out of reach keeps the request}
  - never: {object: BMC/node, condition: {type: Reset}, since: a BMC that is out of reach keeps the request}
  - holds: {object: BMC/node, match: {status: {lastResetTime: null}}}
  - clear: away
  - eventually: {object: BMC/node, match: {metadata: {annotations: null}}, condition: {type: Reset, status: False, reason: Refused}}
  - eventually: &ready {object: BMC/node, match: {metadata: {annotations: null}}, condition: {type: Ready, status: True}}
  - holds: {request: {op: ResetManager}, count: 1}

  - name: each restart has a later time than the last, whatever the clock says
    patch: {object: BMC/node, merge: {status: {lastResetTime: "2999-01-01T00:00:00Z"}}}
  - fault: {name: lossy, request: {op: ResetManager}, loseReply: true, times: 1}
  - annotate: *restart
  - eventually: *ready
  - holds: &unknown {object: BMC/node, condition: {type: Reset, status: Unknown, reason: OutcomeUnknown}}
  - holds: {object: BMC/node, match: {status: {lastResetTime: "2999-01-01T00:00:01Z"}}}
  - holds: {request: {op: ResetManager}, count: 2}

  - name: a failing BMC is not in Error while it restarts
    fault: {name: slow-to-go, request: {op: ResetManager}, status: 204, times: 1}
  - annotate: *restart
  - eventually: {object: BMC/node, condition: {type: Reset, status: True}}
  - fault: {name: down, request: {op: Read}, status: 503}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: ConnectionFailed}}
  - holds: {object: BMC/node, match: {status: {state: Pending}}}
  - clear: down
  - eventually: *ready

  - name: crash
    fault: {name: slow, request: {op: ResetManager}, holdReply: true}
  - annotate: *restart
  - eventually: {request: {op: ResetManager, applied: true}, since: crash}
  - instance: {name: prod, do: kill}
  - holds: {object: BMC/node, match: {metadata: {annotations: null}, status: {state: Pending}}, condition: {type: Ready, status: False}}
  - clear: slow
  - instance: {name: prod, do: start}
  - eventually: *ready
  - holds: *unknown
  - holds: {request: {op: ResetManager}, count: 4}
