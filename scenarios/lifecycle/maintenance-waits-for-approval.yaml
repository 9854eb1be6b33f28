apiVersion: bmclab/v1
kind: Scenario
name: maintenance-waits-for-approval
description: A maintenance takes a claimed server only with its owner's approval, and then owns the power.
tags: [lifecycle]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: On}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - name: ask
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}, policy: OwnerApproval, serverPower: Off, locatorLED: Lit}
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: Pending}}, condition: {type: Ready, reason: WaitingForApproval}}
  - holds: {object: ServerClaim/default/web, match: {metadata: {labels: {metal.ironcore.dev/maintenance-needed: "true"}}}}
  - never: {request: {op: Write}, since: ask, for: 1s}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: ""}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Maintenance, powerState: Off, indicatorLED: Lit}}}
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: InMaintenance}}}
  - name: the claim still asks for On
    holds: {bmc: node, match: {power: Off}, for: 3s}
  - delete: {object: ServerMaintenance/default/repair}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On, indicatorLED: Off}}}
  - eventually: {object: ServerClaim/default/web, match: {metadata: {labels: null}}}
  - holds: {object: ServerClaim/default/web, match: {status: {phase: Bound}}, since: ask}
