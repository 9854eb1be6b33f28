apiVersion: bmclab/v1
kind: Scenario
name: former-claim-is-never-guessed
description: A Server that is derived again is neither discovered nor given back while its claim cannot be read, or has changed unseen.
tags: [lifecycle, api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h, --enforce-first-boot]}]
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web, namespace: kube-public}, spec: {image: "os:1", power: On}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - fault: {name: unread, api: {from: prod, verb: get, object: ServerBootConfiguration/kube-public/web}, status: 500}
  - name: forget
    delete: {object: Server/node-system-0}
  - eventually: {api: {verb: get, object: ServerBootConfiguration/kube-public/web}, since: forget}
  - never: &untouched {request: {op: Write}, since: forget, for: 2s}
  - eventually: {api: {verb: get, object: ServerBootConfiguration/kube-public/web}, since: forget, count: {min: 2}}

  - fault: {name: stale, api: {from: prod, verb: watch, kind: ServerClaim}, hold: true}
  - name: edit
    label: {object: ServerClaim/kube-public/web, set: {edited: "true"}}
  - clear: unread
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1/Storage}, since: edit}
  - never: {object: Server/node-system-0, match: {spec: {serverClaimRef: {}}}, since: edit, for: 2s}
  - clear: stale
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - never: {<<: *untouched, for: 0s}
