apiVersion: bmclab/v1
kind: Scenario
name: narrowed-scopes-lead-side-by-side
description: Instances that differ only by an expression, or only by a selector, each get a lease of their own.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - {name: gpu, watchFilter: a, expression: "'gpu' in object.metadata.labels", args: &elect [--leader-elect]}
  - {name: cpu, watchFilter: a, expression: "!('gpu' in object.metadata.labels)", args: *elect}
  - {name: west, labelSelector: zone=west, args: *elect}
  - {name: east, labelSelector: zone=east, args: *elect}
fleet:
  - {name: gpu, owner: gpu, enroll: unmanaged, labels: {gpu: h100}}
  - {name: cpu, owner: cpu, enroll: unmanaged}
  - {name: west, owner: west, enroll: unmanaged, labels: {zone: west}}
  - {name: east, owner: east, enroll: unmanaged, labels: {zone: east}}

steps:
  - eventually: {api: {from: [gpu, cpu], verb: create, kind: Lease, status: 201}}
  - name: that lease is for an instance with the watch filter alone
    never: {objects: Lease, expr: "object.metadata.name == 'a-f26702e4.ironcore.dev'", any: true}
  - eventually: {objects: Lease, expr: "object.metadata.name.endsWith('-f26702e4.ironcore.dev')", count: 4}
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 4}
