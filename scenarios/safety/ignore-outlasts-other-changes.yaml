apiVersion: bmclab/v1
kind: Scenario
name: ignore-outlasts-other-changes
description: Accepting a new board leaves its ignored Server ignored. The host of an ignored claim still gets its power back after a maintenance.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod}, {name: swapped, owner: prod}]

steps:
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: On, serverRef: {name: node-system-0}}}
  - eventually: &reserved {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: Server/swapped-system-0, condition: {type: Ready, reason: Available}}
  - annotate: {object: [Server/swapped-system-0, ServerClaim/default/web], set: &ignore {metal.ironcore.dev/operation: ignore}}

  - name: swap
    hardware: {bmc: swapped, do: replaceBoard}
  - annotate: {object: BMC/swapped, set: {metal.ironcore.dev/operation: accept-replacement}}
  - eventually: {object: BMC/swapped, match: {metadata: {annotations: {metal.ironcore.dev/operation: null}}}}
  - holds: {object: Server/swapped-system-0, match: {metadata: {annotations: *ignore}}}

  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerMaintenance, metadata: {name: repair}, spec: {serverRef: {name: node-system-0}, policy: Enforced, serverPower: Off}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Maintenance, powerState: Off}}}
  - delete: {object: ServerMaintenance/default/repair}
  - eventually: {<<: *reserved, within: 10s}
  - holds: {bmc: node, match: {power: On}}
  - never: {request: {bmc: swapped, op: Write}, since: swap}
