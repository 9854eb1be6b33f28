apiVersion: bmclab/v1
kind: Scenario
name: overlapping-scopes-are-announced
description: Each running instance publishes its scope, and warns of another whose scope can overlap it.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - {name: west, labelSelector: zone=west, scopeAnnotation: a}
  - {name: east, labelSelector: zone=east, scopeAnnotation: a, started: false}
  - {name: test, labelSelector: zone=west, scopeAnnotation: b, started: false}
  - {name: gpu, labelSelector: gpu, started: false}

steps:
  - eventually: {objects: Lease, selector: &published metal.ironcore.dev/instance, count: 1}
  - name: what a killed instance left long ago
    apply:
      apiVersion: coordination.k8s.io/v1
      kind: Lease
      metadata: {name: abandoned, labels: {metal.ironcore.dev/instance: "true"}}
      spec: {renewTime: "2020-01-01T00:00:00.000000Z"}
  - instance: {name: east, do: start}
  - instance: {name: test, do: start}
  - eventually: {object: Lease/default/abandoned, exists: false}
  - eventually: {objects: Lease, selector: *published, count: 3}
  - never: {objects: Event, match: {reason: ScopesCanOverlap}, any: true, for: 1s}
  - never: {log: {contains: can overlap}}
  - instance: {name: gpu, do: start}
  - eventually: {objects: Event, match: {type: Warning, reason: ScopesCanOverlap}, any: true}
  - eventually: {log: {from: gpu, contains: can overlap}}
  - instance: {name: gpu, do: stop}
  - holds: {objects: Lease, selector: *published, count: 3}
