apiVersion: bmclab/v1
kind: Scenario
name: outage-is-ridden-out
description: While the API server is away no host is touched, and what was asked for meanwhile is done afterwards.
tags: [api-server, portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: On}}
  - eventually: {object: Server/node-system-0, match: {status: {state: Reserved, powerState: On}}}
  - name: outage
    fault: {name: outage, api: {from: prod}, drop: true, for: 3s}
  - patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - never: {request: {op: Write}, since: outage, for: 1s}
  - eventually: {bmc: node, match: {power: Off}}
  - holds: {request: {op: Power}, count: 1, since: outage}
