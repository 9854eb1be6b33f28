apiVersion: bmclab/v1
kind: Scenario
name: flaky-rack
description: A rack of three vendors is discovered and claimed in lifelike time, on a network that fails 5% of requests.
tags: [everyday, faults, portable]

timeScale: 0.05
instances: [{name: prod}]
fleet:
  - {name: dell, count: 3, owner: prod, profile: dell}
  - {name: hpe, count: 3, owner: prod, profile: hpe}
  - {name: lenovo, count: 2, owner: prod, profile: lenovo}
faults: [{name: flaky, request: {network: default}, drop: true, probability: 0.05}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available, powerState: Off}}, count: 8, within: 3m}
  - name: claims
    each: {n: [0, 1, 2, 3, 4, 5, 6, 7]}
    steps: [{include: ../steps/claim.yaml, with: {claim: "web-${each.n}"}}]
  - eventually: {bmc: [dell, hpe, lenovo], match: {power: On, bootedFrom: network}, within: 3m}
  - eventually: {objects: Server, match: {status: {state: Reserved, powerState: On}}, count: 8}
  - never: {request: {op: Power, body: {ResetType: ForceOff}}, since: claims}
