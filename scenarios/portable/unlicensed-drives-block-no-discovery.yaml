apiVersion: bmclab/v1
kind: Scenario
name: unlicensed-drives-block-no-discovery
description: A host whose BMC refuses to show its drives is discovered all the same.
tags: [portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, profile: supermicro, quirks: drives-need-license}]

steps:
  - eventually: {object: Server/node-system-0, match: {status: {state: Available}}}
