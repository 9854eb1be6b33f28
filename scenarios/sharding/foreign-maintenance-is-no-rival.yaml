apiVersion: bmclab/v1
kind: Scenario
name: foreign-maintenance-is-no-rival
description: A maintenance outside the scope, by its label or by its annotation, has no place in a Server's queue.
tags: [sharding]
requires: [reference-behaviour]

matrix:
  cache: [{filledBy: stream, streams: "true"}, {filledBy: list, streams: "false"}]
instances:
  - {name: prod, scopeAnnotation: "", started: false, env: {KUBE_FEATURE_WatchListClient: "${matrix.cache.streams}"}}
fleet: [{name: node, owner: prod}]

steps:
  - apply:
      - &maintenance
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerMaintenance
        metadata: {name: labelled, labels: {metal.ironcore.dev/watch-filter: elsewhere}}
        spec: {serverRef: &server {name: node-system-0}, priority: 9}
      - {<<: *maintenance, metadata: {name: annotated, annotations: {metal.ironcore.dev/scope: elsewhere}}}
      - {<<: *maintenance, metadata: {name: blank, annotations: {metal.ironcore.dev/scope: ""}}}
  - instance: {name: prod, do: start}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - apply: {<<: *maintenance, metadata: {name: ours}, spec: {serverRef: *server}}
  - eventually: {object: ServerMaintenance/default/ours, condition: {type: Ready}}
  - holds: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {name: ours}}}}
  - never: {objects: ServerMaintenance, match: {status: {}}, count: {min: 2}}
  - name: an object that the cache has had from its start can leave, and come back
    annotate: {object: BMCSecret/node, set: {metal.ironcore.dev/scope: elsewhere}}
  - eventually: {bmc: node, match: {sessions: 0}}
  - annotate: {object: BMCSecret/node, set: {metal.ironcore.dev/scope: null}}
  - eventually: {bmc: node, match: {sessions: 1}}
