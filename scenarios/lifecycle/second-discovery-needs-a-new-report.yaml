apiVersion: bmclab/v1
kind: Scenario
name: second-discovery-needs-a-new-report
description: After a maintenance a host must report again, even if its systemUUID is in capitals, or it reported during that maintenance.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}, {name: late, owner: prod, power: On}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: Server
      metadata: {name: mine}
      spec: {systemUUID: "${bmc.node.UUID}", bmcRef: {name: node}}
  - instance: {name: prod, do: start}
  - eventually: {object: Server/late-system-0, condition: {type: Ready, reason: WaitingForRegistration}}
  - apply: &maintenance
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: early}
      spec: {serverRef: {name: late-system-0}}
  - eventually: {object: Server/late-system-0, condition: {type: Ready, reason: InMaintenance}}
  - host: {bmc: late, do: reboot}
  - name: the host reports
    holds: {object: Server/late-system-0, match: {status: {state: Maintenance}}, for: 1200ms}
  - host: {bmc: late, do: powerOff}
  - name: the last report has run out of time
    holds: {bmc: late, match: {power: Off}, for: 1200ms}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: Available}}
  - apply: {<<: *maintenance, metadata: {name: repair}, spec: {serverRef: {name: mine}}}
  - eventually: {object: Server/mine, condition: {type: Ready, reason: InMaintenance}}

  - name: end
    fault: {name: boot, request: {op: Power}, hold: true}
  - delete: {object: [ServerMaintenance/default/early, ServerMaintenance/default/repair]}
  - eventually: {object: Server/mine, match: {status: {state: Discovery}}, since: end}
  - eventually: {object: Server/late-system-0, match: {status: {state: Discovery}}, since: end}
  - never: &believed {objects: Server, match: {status: {state: Available}}, any: true, since: end, for: 1500ms}
  - eventually: {request: {op: Power}, since: end, count: 2}
  - never: {<<: *believed, for: 0s}
  - clear: boot
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
