apiVersion: bmclab/v1
kind: Scenario
name: deleted-server-spares-its-tenant
description: A Server that is deleted and derived again goes back to its live claim with no write, and not to a claim that only names it.
tags: [lifecycle, portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}, {name: stranger, owner: prod, power: On}]

steps:
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: On}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: early}
        spec: {image: "os:1", power: On, serverRef: {name: stranger-system-0}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On}}}
  - eventually: {bmc: node, match: {power: On}}
  - name: forget
    delete: {object: [Server/node-system-0, Server/stranger-system-0]}
  - eventually: {object: Server/node-system-0, match: {status: {state: Initial}}, since: forget}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On, processors: [{}]}}}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}
  - never: {request: {bmc: node, op: Write}, since: forget}
  - eventually: {object: Server/stranger-system-0, match: {status: {state: Discovery}}, within: 10s}
  - never: {object: Server/stranger-system-0, match: {spec: {serverClaimRef: {}}}}
