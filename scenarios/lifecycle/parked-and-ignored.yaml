apiVersion: bmclab/v1
kind: Scenario
name: parked-and-ignored
description: A parked server is off and left alone until it is unparked, and an ignored one is not worked on at all.
tags: [lifecycle, portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: park}}
  - eventually:
      object: Server/node-system-0
      match: {metadata: {annotations: {metal.ironcore.dev/operation: null, metal.ironcore.dev/parked: "true"}}, status: {state: Parked, powerState: Off}}
  - holds: {bmc: node, match: {power: Off}, for: 1s}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: unpark}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On}}}

  - name: ignore
    annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: ignore}}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - never: {request: {op: Write}, since: ignore, for: 2s}
  - annotate: {object: Server/node-system-0, set: {metal.ironcore.dev/operation: null}}
  - eventually: {bmc: node, match: {power: Off}}
