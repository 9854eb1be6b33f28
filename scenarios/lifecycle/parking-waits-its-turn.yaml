apiVersion: bmclab/v1
kind: Scenario
name: parking-waits-its-turn
description: A server is parked only once it is off, also in Discovery. Then nothing is sent to it until it is unparked, and goes on where it was.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=300ms, --power-polling-timeout=1h]}]
fleet: [{name: node, owner: prod, power: On}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: WaitingForRegistration}}
  - fault: {name: deaf, request: {op: Power}, status: 204}
  - name: park
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: park}}
  - eventually: {request: {op: Power}}
  - never: {object: Server/node-system-0, match: {status: {state: Parked}}, for: 1s}
  - host: {bmc: node, do: powerOff}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, status: False, reason: Parked}}
  - eventually: {objects: Event, match: {type: Normal, reason: Parked}, any: true}
  - clear: deaf
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: park}}
  - eventually: {object: Server/node-system-0, match: {metadata: {annotations: {metal.ironcore.dev/operation: null}}}}

  - name: parked
    patch: {object: Server/node-system-0, merge: {spec: {indicatorLED: Lit}}}
  - name: the annotation outlasts the status
    patch: {object: Server/node-system-0, merge: {status: null}}
  - host: {bmc: node, do: powerOn}
  - eventually: {object: Server/node-system-0, match: {status: {state: Parked, powerState: On}}}
  - never: {request: {op: Write}, since: parked, for: 500ms}
  - name: unpark
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: unpark}}
  - name: it is not offered to claims undiscovered
    eventually: {object: Server/node-system-0, match: {status: {state: Discovery}}, since: unpark, within: 5s}
  - eventually:
      object: Server/node-system-0
      match: {metadata: {annotations: null}, status: {state: Available, powerState: Off, indicatorLED: Lit}}

  - name: again
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: park}}
  - eventually: {object: Server/node-system-0, match: {metadata: {annotations: {metal.ironcore.dev/pre-park-state: Available}}, status: {state: Parked}}}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: unpark}}
  - eventually: {object: Server/node-system-0, match: {metadata: {annotations: null}, status: {state: Available}}}
  - never: {object: Server/node-system-0, match: {status: {state: Discovery}}, since: again}
