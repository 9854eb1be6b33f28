apiVersion: bmclab/v1
kind: Scenario
name: expired-opening-admits-nothing
description: An opening whose time is past, or cannot be read, is closed without a write, even while the BMC fails.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - include: ../steps/tune-unmanaged-node.yaml
  - eventually: &waiting {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - each: {time: ["2020-01-01T00:00:00Z", tomorrow]}
    steps:
      - annotate:
          object: UnmanagedServer/node
          set: {metal.ironcore.dev/maintenance-ready: "true", metal.ironcore.dev/gate-expires: "${each.time}"}
      - eventually: &closed
          object: UnmanagedServer/node
          match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: null}}}
      - never: {request: {op: WriteBIOS}}
      - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/gate-expires: null}}}}
      - holds: *waiting

  - fault: {name: down, request: {op: Read}, status: 503}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForBMC}}
  - annotate:
      object: UnmanagedServer/node
      set: {metal.ironcore.dev/maintenance-ready: "true", metal.ironcore.dev/gate-expires: "2020-01-01T00:00:00Z"}
  - name: it is closed although the BMC fails
    eventually: {<<: *closed, within: 15s}
  - clear: down

  - name: an opening with time left works
    annotate:
      object: UnmanagedServer/node
      set: {metal.ironcore.dev/maintenance-ready: "true", metal.ironcore.dev/gate-expires: "2999-01-01T00:00:00+02:00"}
  - eventually: {object: UnmanagedServer/node, match: {metadata: {annotations: null}}}
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}}
  - holds: {request: {op: WriteBIOS}, count: 1}
