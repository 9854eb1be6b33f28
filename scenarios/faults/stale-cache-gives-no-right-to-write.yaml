apiVersion: bmclab/v1
kind: Scenario
name: stale-cache-gives-no-right-to-write
description: No write goes to a BMC that the instance has lost, although its cache still says otherwise, or the API server does not say.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=300ms]}]
fleet:
  - {name: unasked, owner: prod}
  - {name: relabelled, owner: prod}
  - {name: readdressed, owner: prod}
  - {name: lit, owner: prod}
  - {name: booted, owner: prod}
  - {name: endpoint, owner: prod, enroll: endpoint}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 6}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: [BMC, Endpoint]}, hold: true}
  - fault: {name: outage, api: {from: prod, verb: get, object: BMC/unasked}, status: 500}
  - name: lose
    label: {object: [BMC/relabelled, BMC/lit, BMC/booted], set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - host: {bmc: relabelled, do: powerOn}
  - name: a second look means that the pass of the first is over
    eventually: {api: {verb: get, object: BMC/relabelled}, since: lose, count: {min: 2}}
  # The secret is missing, so that nothing is sent to the new address.
  - patch: {object: BMC/readdressed, merge: {spec: {protocol: {port: 1}, bmcSecretRef: {name: missing}}}}
  - label: {object: Endpoint/endpoint, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - host: {bmc: unasked, do: powerOn}
  - host: {bmc: readdressed, do: powerOn}
  - host: {bmc: endpoint, do: powerOn}
  - patch: {object: Server/lit-system-0, merge: {spec: {indicatorLED: Lit}}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: On, serverRef: {name: booted-system-0}}
  - never: {request: {op: Write}, since: lose, for: 4s}
  - name: each was about to get a write
    eventually: {api: {verb: get, object: BMC/unasked}, since: lose}
  - eventually: {api: {verb: get, object: BMC/readdressed}, since: lose}
  - eventually: {api: {verb: get, object: BMC/lit}, since: lose}
  - eventually: {api: {verb: get, object: BMC/booted}, since: lose}
  - eventually: {api: {verb: get, object: Endpoint/endpoint}, since: lose}
  - never: {request: {op: Write}, since: lose}
  - clear: outage
  - eventually: {bmc: unasked, match: {power: Off}}
  - clear: stale
  - eventually: {bmc: relabelled, match: {power: On, sessions: 0}}
  - eventually: {bmc: readdressed, match: {power: On, sessions: 0}}
  - eventually: {bmc: endpoint, match: {power: On, sessions: 0}}
