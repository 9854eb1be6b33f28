apiVersion: bmclab/v1
kind: Scenario
name: host-gets-its-power-back
description: Whatever happens to BIOS settings in the middle of a reboot, the tenant runs again, and what they staged counts as their own.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &host {name: dropped, owner: prod, biosVersion: "2.1"}
  - {<<: *host, name: invalid}
  - {<<: *host, name: ignored}
  - {<<: *host, name: stubborn}

steps:
  - each: &hosts {bmc: [dropped, invalid, ignored, stubborn]}
    steps:
      - {include: ../steps/claim.yaml, with: {claim: "${each.bmc}"}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Reserved}, count: 4}
  - fault: {name: stuck, request: {op: Power}, status: 409}
  - name: tune
    each: *hosts
    steps:
      - {include: ../steps/tune-server.yaml, with: {bmc: "${each.bmc}"}}
  - eventually: {objects: ServerMaintenance, match: {spec: {serverPower: Off}}, count: 4}

  - patch: {object: BIOSSettings/dropped, merge: &shorter {spec: {settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}}}
  - eventually: {bmc: dropped, match: {pendingBios: {PxeRetryCount: null}}, within: 10s}
  - fault: {name: scheduled, request: {bmc: stubborn, op: WriteBIOS}, status: 400}
  - patch: {object: BIOSSettings/stubborn, merge: *shorter}
  - eventually: {object: BIOSSettings/stubborn, condition: {type: Ready, current: true}}
  - holds: {object: BIOSSettings/stubborn, condition: {type: Ready, reason: Rebooting}}
  - patch: {object: BIOSSettings/invalid, merge: {spec: {settingsFlow: [{name: cpu, priority: 1, settings: {PxeRetryCount: many}}]}}}
  - name: a reboot that is no longer wanted is called off
    eventually: {object: ServerMaintenance/default/invalid, match: {spec: {serverPower: On}}, within: 10s}
  - annotate: {object: BIOSSettings/ignored, set: {metal.ironcore.dev/operation: ignore}}

  - clear: stuck
  - eventually: {objects: BIOSSettings, match: {status: {state: Applied, staged: null}}, count: 2}
  - eventually: {bmc: [dropped, stubborn, ignored], match: {power: On, bios: {ProcTurboMode: Disabled}}, within: 10s}
  - never: {bmc: dropped, match: {bios: {PxeRetryCount: 7}}}
  - holds: {bmc: invalid, match: {power: On}, since: tune}

  - name: deleted settings take back what they staged
    delete: {object: BIOSSettings/invalid}
  - eventually: {object: BIOSSettings/invalid, exists: false}
  - holds: {bmc: invalid, match: {pendingBios: {ProcTurboMode: null, PxeRetryCount: null}}}
  - never: {objects: Event, match: {reason: LeftBehind}, any: true}
