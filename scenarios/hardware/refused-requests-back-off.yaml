apiVersion: bmclab/v1
kind: Scenario
name: refused-requests-back-off
description: A write that is refused, fails or is not kept is not sent at every poll, but an edit or an operation is sent at once.
tags: [hardware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=250ms]}]
fleet:
  - {name: dropped, owner: prod}
  - {name: power, owner: prod}
  - {name: later, owner: prod}
  - {name: light, owner: prod}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 4}
  # https://github.com/bmc-toolbox/bmclib/pull/459 : an override gets 200, and reads back Disabled
  - name: faults
    fault: {name: dropped, request: {bmc: dropped, op: SetBoot}, then: {boot: {override: Disabled}}}
  - fault: {name: power, request: {bmc: power, op: Power}, status: 400}
  - fault: {name: later, request: {bmc: later, op: Power}, status: 503, headers: {Retry-After: "300"}}
  - fault: {name: light, request: {bmc: light, method: PATCH}, status: 403}
  - patch: {object: Server/light-system-0, merge: {spec: {indicatorLED: Lit}}}
  - each: {bmc: [dropped, power, later]}
    steps:
      - apply:
          apiVersion: metal.ironcore.dev/v1alpha1
          kind: ServerClaim
          metadata: {name: "${each.bmc}"}
          spec: {image: "os:1", power: On, serverRef: {name: "${each.bmc}-system-0"}}
  - eventually: {object: Server/dropped-system-0, condition: {type: Ready, status: False, message: did not keep it}}
  - eventually: {object: Server/later-system-0, condition: {type: Ready, status: False, message: answered 503}}
  - name: refused
    eventually: {object: Server/power-system-0, condition: {type: Ready, status: False, message: answered 400}}
  - eventually: {request: {bmc: power, op: Read, path: /redfish/v1/Systems/1}, since: refused, count: {min: 24}}
  - name: many polls, and the back-off allows 5 tries in a minute
    holds: {request: {bmc: power, op: Power}, since: faults, count: {max: 5}, for: 1s}
  - holds: {request: {bmc: light, method: PATCH}, since: faults, count: {min: 1, max: 5}}
  - holds: {request: {bmc: dropped, op: SetBoot}, since: faults, count: {max: 10}}
  - holds: {request: {bmc: later, op: Power}, since: faults, count: 1}
  - never: {request: {bmc: dropped, op: Power}, since: faults}
  - clear: dropped
  - clear: power
  - annotate: {object: Server/power-system-0, set: {metal.ironcore.dev/operation: force-on-server}}
  - label: {object: Server/dropped-system-0, set: {look: again}}
  - eventually: {bmc: [dropped, power], match: {bootedFrom: network}}
