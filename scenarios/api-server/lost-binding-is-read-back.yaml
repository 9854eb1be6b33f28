apiVersion: bmclab/v1
kind: Scenario
name: lost-binding-is-read-back
description: A claim binds nothing until it is confirmed, and no second Server while the outcome of its first try is unknown.
tags: [api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, count: 2, owner: prod}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - instance: {name: prod, do: stop}
  - name: fresh cache
    instance: {name: prod, do: start}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: fresh cache}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: Server}, hold: true}
  - fault: {name: lossy, api: {from: prod, verb: patch, kind: Server}, loseReply: true, times: 1}
  - fault: {name: unread, api: {from: prod, verb: get, kind: Server}, status: 500}
  - name: claim
    apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: On}}
  - eventually: {objects: Server, match: &bound {spec: {serverClaimRef: {}}}, any: true}
  - never: &twice {objects: Server, match: *bound, count: {min: 2}, for: 4s}
  - eventually: {api: {verb: get, kind: Server}, since: claim}
  - never: {<<: *twice, for: 1s}
  - clear: unread
  - eventually: {object: ServerClaim/default/web, match: {spec: {serverRef: {}}}}
  - clear: stale
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}

  - fault: {name: unconfirmed, api: {from: prod, verb: get, kind: ServerClaim}, status: 500}
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: db}, spec: {image: "os:1", power: On}}
  - eventually: {api: {verb: get, object: ServerClaim/default/db}}
  - never: {<<: *twice, for: 2s}
  - clear: unconfirmed
  - eventually: {object: ServerClaim/default/db, match: {status: {phase: Bound}}}
