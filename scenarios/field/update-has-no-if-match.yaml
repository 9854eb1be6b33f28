# Reported in https://github.com/ironcore-dev/metal-operator/pull/1020
apiVersion: bmclab/v1
kind: Scenario
name: update-has-no-if-match
description: An iDRAC that refuses any If-Match on SimpleUpdate takes the first request.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: dell, quirks: update-refuses-if-match}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {request: {op: Update}, count: 1}
  - holds: {bmc: node, match: {biosVersion: "2.2", updates: {installed: 1, failed: 0}}}
