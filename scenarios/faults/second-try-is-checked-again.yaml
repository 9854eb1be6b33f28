apiVersion: bmclab/v1
kind: Scenario
name: second-try-is-checked-again
description: A write that is sent again, with another tag or in a new session, is checked again first. If nothing has changed, it is sent once more.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: tag, owner: prod, profile: light-refuses-its-tag.profile.yaml}, {name: session, owner: prod}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - name: light
    fault: {name: slow, request: {bmc: tag, method: PATCH}, hold: true}
  - patch: {object: Server/tag-system-0, merge: {spec: {indicatorLED: Lit}}}
  - eventually: {request: {bmc: tag, method: PATCH}, since: light}
  - annotate: {object: Server/tag-system-0, set: &ignore {metal.ironcore.dev/operation: ignore}}
  - clear: slow
  - eventually: {request: {bmc: tag, status: 412}, since: light}

  - name: expire
    fault: {name: expired, request: {bmc: session, op: Power}, status: 401, times: 1}
  - annotate: {object: Server/session-system-0, set: {metal.ironcore.dev/operation: force-on-server}}
  - eventually: {object: Server/session-system-0, condition: {type: OperationDone, status: True}}
  - holds: {request: {bmc: session, body: {ResetType: ForceOn}}, count: 2}
  - eventually: {request: {bmc: session, body: {ResetType: GracefulShutdown}, applied: true}, since: expire}
  - eventually: {object: Server/session-system-0, match: {status: {powerState: Off}}, condition: {type: Ready, reason: Available}}

  - name: again
    fault: {name: expired-again, request: {bmc: session, method: PATCH}, status: 401, times: 1}
  - fault: {name: login, request: {bmc: session, op: Login}, hold: true}
  - patch: {object: Server/session-system-0, merge: {spec: {indicatorLED: Lit}}}
  - eventually: {request: {bmc: session, op: Login}, since: again}
  - annotate: {object: Server/session-system-0, set: *ignore}
  - clear: login
  - eventually: {request: {bmc: session, op: Login, status: 201}, since: again}
  - holds: {request: {method: PATCH}, since: light, count: 2, for: 500ms}
