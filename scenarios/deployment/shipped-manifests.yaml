apiVersion: bmclab/v1
kind: Scenario
name: shipped-manifests-work-side-by-side
description: >-
  config/default and the plainest overlay, applied with kubectl as the docs say, each discover
  their own server through their own registry. The local backend runs the same two scopes as processes.
tags: [core, deployment]
requires: [reference-behaviour]

instances:
  - {name: prod, overlay: config/default, networks: [az-a]}
  - {name: canary, overlay: overlays/watch-filter-experimental, watchFilter: experimental, networks: [az-b]}
fleet:
  - {name: rack, profile: dell, network: az-a, owner: prod}
  - {name: spare, profile: hpe, network: az-b, owner: canary}

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2, within: 90s}
  - holds: {request: {from: prod, bmc: rack, op: Power, applied: true}}
  - holds: {request: {from: canary, bmc: spare, op: Power, applied: true}}
  - never: {request: {from: prod, network: az-b}}
  - never: {request: {from: canary, network: az-a}}
