apiVersion: bmclab/v1
kind: Scenario
name: discovery-keeps-to-its-namespace
description: A discovery's boot configuration and Secrets are made in the instance's namespace, and removed from there.
tags: [lifecycle, portable]

instances: [{name: prod, started: false, args: [--manager-namespace=metal]}]
fleet: [{name: node, owner: prod}]

steps:
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: metal}}
  - instance: {name: prod, do: start}
  - eventually: {object: Server/node-system-0, match: {status: {state: Available, powerState: Off}}}
  - eventually: {api: {from: prod, verb: delete, object: ServerBootConfiguration/metal/node-system-0}}
  - never: {objects: ServerBootConfiguration, match: &elsewhere {metadata: {namespace: default}}, any: true}
  - never: {objects: Secret, match: *elsewhere, any: true}
