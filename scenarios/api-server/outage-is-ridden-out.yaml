apiVersion: bmclab/v1
kind: Scenario
name: outage-is-ridden-out
description: While the API server is away no host is touched, and what was asked for meanwhile is done afterwards.
tags: [api-server, portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - include: ../steps/reserve-node.yaml
  - name: outage
    fault: {name: outage, api: {from: prod}, drop: true, for: 3s}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - never: {request: {op: Write}, since: outage, for: 1s}
  - eventually: {bmc: node, match: {power: Off}}
  - holds: {request: {op: Power}, count: 1, since: outage}
