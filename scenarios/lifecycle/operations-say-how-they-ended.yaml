apiVersion: bmclab/v1
kind: Scenario
name: operations-say-how-they-ended
description: Each operation asks for its own kind of reset. One that is not offered, is refused or gets no reply is not sent again.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]
faults:
  - name: few   # all that discovery needs
    request: {op: Read, path: /redfish/v1/Systems/1}
    merge:
      Actions:
        "#ComputerSystem.Reset": {ResetType@Redfish.AllowableValues: [On, GracefulShutdown], "@Redfish.ActionInfo": null}

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: few
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: graceful-restart-server}}
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, status: False, message: offer GracefulRestart}}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: hard-restart-server}}
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, status: False, message: offer ForceRestart}}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: power-cycle-server}}
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, status: False, message: offer PowerCycle}}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: force-off-server}}
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, status: False, message: offer ForceOff}}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: force-on-server}}
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, status: False, message: offer ForceOn}}
  - never: {request: {op: Power}, since: few}
  - clear: few

  - fault: {name: refusal, request: {op: Power}, status: 409, times: 1}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: force-off-server}}
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, reason: Refused, message: answered 409}}
  - fault: {name: busy, request: {op: Power}, status: 503, times: 1}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: force-off-server}}
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, reason: Refused, message: answered 503}}
  - name: lossy
    fault: {name: lossy, request: {op: Power}, loseReply: true, times: 1}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: force-off-server}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: ConnectionFailed}, since: lossy}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - holds: {object: Server/node-system-0, condition: {type: OperationDone, status: Unknown, reason: OutcomeUnknown}}
  - holds: {request: {op: Power}, since: few, count: 3}

  - name: an Available host that is switched on is switched off again
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: force-on-server}}
  - eventually: {object: Server/node-system-0, condition: {type: OperationDone, status: True, reason: Accepted}}
  - eventually: {bmc: node, match: {power: Off}}

  - name: this one stays
    patch:
      object: Server/node-system-0
      merge: {metadata: {annotations: {metal.ironcore.dev/operation: allow-in-progress-delete}}, spec: {indicatorLED: Lit}}
  - eventually: {object: Server/node-system-0, match: {status: {indicatorLED: Lit}}}
  - holds: {object: Server/node-system-0, match: {metadata: {annotations: {metal.ironcore.dev/operation: allow-in-progress-delete}}}}
