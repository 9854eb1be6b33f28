apiVersion: bmclab/v1
kind: Scenario
name: maintenance-waits-for-approval
description: A maintenance takes a claimed server only with its owner's approval, and then owns the power.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: ask
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}, policy: OwnerApproval, serverPower: Off, locatorLED: Lit}
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: Pending}}, condition: {type: Ready, reason: WaitingForApproval}}
  - holds: {object: ServerClaim/default/web, match: {metadata: {labels: {metal.ironcore.dev/maintenance-needed: "true"}}}}
  - never: {request: {op: Write}, since: ask, for: 1s}
  - eventually: {objects: Event, match: {type: Normal, reason: WaitingForApproval}, any: true}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: ""}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Maintenance, powerState: Off, indicatorLED: Lit}}}
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: InMaintenance}}}
  - name: withdrawing the approval ends no maintenance that has begun
    label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: null}}
  - holds: {object: ServerMaintenance/default/repair, match: {status: {state: InMaintenance}}, for: 300ms}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: ""}}
  - name: the claim still asks for On
    holds: {bmc: node, match: {power: Off}, for: 1s}
  - patch: {object: ServerMaintenance/default/repair, merge: {spec: {serverPower: On}}}
  - eventually: {object: Server/node-system-0, match: {status: {powerState: On}}, condition: {type: Ready, reason: InMaintenance}}
  - name: a maintenance with no boot configuration starts what is on the disk
    never: {request: {op: SetBoot}, since: ask}
  - patch: {object: ServerMaintenance/default/repair, merge: {spec: {serverPower: Off}}}
  - eventually: {object: Server/node-system-0, match: {status: {powerState: Off}}, condition: {type: Ready, reason: InMaintenance}}
  - fault: {name: new-part, request: {op: Read, path: /redfish/v1/Systems/1/Processors/*}, merge: {Model: Faster}}
  - delete: {object: ServerMaintenance/default/repair}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On, indicatorLED: Off}}}
  - holds: {object: Server/node-system-0, match: {status: {processors: [{model: Faster}]}}}
  - eventually: {object: ServerClaim/default/web, match: {metadata: {labels: null}}}
  - holds: {object: ServerClaim/default/web, match: {status: {phase: Bound}}, since: ask}
