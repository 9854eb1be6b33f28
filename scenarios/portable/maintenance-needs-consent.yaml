apiVersion: bmclab/v1
kind: Scenario
name: maintenance-needs-consent
description: A maintenance that needs approval leaves a tenant's host running until it has it, and gives the host back afterwards.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: ask
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}, policy: OwnerApproval, serverPower: Off}
  - eventually: {object: ServerClaim/default/web, match: {metadata: {labels: {metal.ironcore.dev/maintenance-needed: "true"}}}}
  - never: {request: {op: Power}, since: ask, for: 2s}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Maintenance, powerState: Off}}}
  - delete: {object: ServerMaintenance/default/repair}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On}}}
