apiVersion: bmclab/v1
kind: Scenario
name: children-inherit-the-scope
description: A child gets the labels and annotations that the scope reads, and the watch filter, but nothing else of its parent.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - name: prod
    labelSelector: zone=west
    expression: >-
      'gpu' in object.metadata.labels && (object.kind in ['BMC', 'BMCSecret', 'Server', 'Secret'] ||
      object.metadata.name == 'node-system-0' || 'team' in object.metadata.annotations)
  - name: scanner
    watchFilter: b
    expression: object.metadata.labels.exists(key, key.startsWith('rack-'))
fleet:
  - {name: node, owner: prod, labels: {zone: west, gpu: h100}}
  - {name: spare, owner: scanner, labels: {rack-7: top}}

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata:
        name: web
        labels: {zone: west, gpu: h100, metal.ironcore.dev/watch-filter: a, private: label}
        annotations: {team: web, private: note}
      spec: {image: "os:1", power: On}
  - eventually: {object: ServerClaim/default/web, match: {status: {phase: Bound}}}
  - holds:
      object: ServerBootConfiguration/default/web
      match:
        metadata:
          labels: {zone: west, gpu: h100, metal.ironcore.dev/watch-filter: a, private: null}
          annotations: {team: web, private: null}
  - name: an expression that loops over the labels may read any of them
    eventually: {object: Server/spare-system-0, condition: {type: Ready, reason: Available}}
