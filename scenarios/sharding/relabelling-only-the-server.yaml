apiVersion: bmclab/v1
kind: Scenario
name: relabelling-only-the-server
description: A Server that is relabelled alone is left in peace. Both sides say what is missing, and a move finishes the job.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: zone, watchFilter: az-a}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: zone}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: relabel
    label: {object: Server/node-system-0, set: {metal.ironcore.dev/watch-filter: experimental}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: NotFound, message: BMC "node"}}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: Conflict, message: Server "node-system-0"}}
  - holds: {object: Server/node-system-0, match: {metadata: {labels: {metal.ironcore.dev/watch-filter: experimental}}}, for: 2500ms}
  - never: {request: {from: canary}}
  - move: {object: Server/node-system-0, to: canary}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - never: {request: {op: Write}, since: relabel}
