apiVersion: bmclab/v1
kind: Scenario
name: supermicro-boots-its-claim
description: A claimed host boots from the network, whether its board needs every override to name UEFI or refuses one that does.
tags: [vendors, portable]

matrix:
  board: [{name: new, profile: supermicro}, {name: old, profile: old-supermicro.profile.yaml}]
instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: "${matrix.board.profile}"}]

steps:
  - eventually: {object: Server/node-system-0, match: {status: {state: Available, powerState: Off}}, within: 15s}
  - include: ../steps/reserve-node.yaml
  - holds: {bmc: node, match: {bootedFrom: network}}
