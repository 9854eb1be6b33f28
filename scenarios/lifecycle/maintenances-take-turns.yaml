apiVersion: bmclab/v1
kind: Scenario
name: maintenances-take-turns
description: Among the maintenances that may take a claimed server, priority decides, then the policy Enforced, then seniority.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: start
    patch: {object: Server/node-system-0, merge: {spec: {indicatorLED: Lit}}}
  - apply:
      - &maintenance
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {name: no-policy}
        spec: {serverRef: &server {name: node-system-0}, priority: 9}
      - {<<: *maintenance, metadata: {name: slip}, spec: {serverRef: *server, priority: 9, policy: enforced}}
      - {<<: *maintenance, metadata: {name: typo}, spec: {serverRef: *server, priority: 9, policy: Enforced, serverPower: "off"}}
      - {<<: *maintenance, metadata: {name: elsewhere}, spec: {serverRef: {name: missing}, priority: 9, policy: Enforced}}
      - {<<: *maintenance, metadata: {name: asking}, spec: {serverRef: *server, priority: 1, policy: OwnerApproval}}
  - eventually: {objects: ServerMaintenance, condition: {type: Ready}, count: 5}
  - never: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {}}}}
  - holds: {objects: ServerMaintenance, condition: {type: Ready, reason: WaitingForApproval}, count: 2}
  - holds: {objects: ServerMaintenance, condition: {type: Ready, reason: InvalidSpec}, count: 2}

  - name: Enforced needs no approval, and goes past those that wait for one
    apply: {<<: *maintenance, metadata: {name: holder}, spec: {serverRef: *server, policy: Enforced}}
  - eventually: {object: ServerMaintenance/default/holder, match: {status: {state: InMaintenance}}}
  - name: parking would wait for the last of them
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: park}}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - apply: {<<: *maintenance, metadata: {name: senior}, spec: &enforced {serverRef: *server, priority: 1, policy: Enforced}}
  - name: a higher priority takes nothing from the holder, and ages differ only by whole seconds
    holds: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {name: holder}}}, for: 2s}
  - never: {request: {op: Power}, since: start}
  - eventually: {object: ServerMaintenance/default/asking, condition: &queued {type: Ready, reason: Queued}}
  - name: an approval admits none that has no policy
    never: {object: ServerMaintenance/default/no-policy, condition: *queued, for: 500ms}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: null}}
  - apply:
      - {<<: *maintenance, metadata: {name: junior}, spec: *enforced}
      - {<<: *maintenance, metadata: {name: withdrawn}, spec: *enforced}
  - eventually: {objects: ServerMaintenance, condition: {type: Ready, reason: Queued}, count: 4}
  - delete: {object: [ServerMaintenance/default/withdrawn, ServerMaintenance/default/elsewhere]}
  - eventually: {objects: ServerMaintenance, count: 7}
  - holds: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {name: holder}}}}
  - delete: {object: ServerMaintenance/default/holder}
  - eventually: {object: ServerMaintenance/default/holder, exists: false}
  - name: the Server goes straight from one to the next
    never: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: null}}, since: parking would wait for the last of them}
  - holds: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {name: senior}}}}
  - delete: {object: ServerMaintenance/default/senior}
  - eventually: {object: ServerMaintenance/default/senior, exists: false}
  - holds: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {name: junior}}}}
  - delete: {object: ServerMaintenance/default/junior}
  - eventually: {object: ServerMaintenance/default/junior, exists: false}
  - holds: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {name: asking}}}}
  - delete: {object: ServerMaintenance/default/asking}
  - eventually: {object: ServerMaintenance/default/asking, exists: false}
  - name: an approval does nothing for a maintenance with no policy
    holds: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: null, indicatorLED: Lit}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - name: none of them named a power
    never: {request: {op: Power}, since: start}
  - delete: {object: [ServerMaintenance/default/no-policy, ServerMaintenance/default/slip, ServerMaintenance/default/typo]}
  - eventually: {object: ServerClaim/default/web, match: {metadata: {labels: null}}}
