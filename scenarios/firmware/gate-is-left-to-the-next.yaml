apiVersion: bmclab/v1
kind: Scenario
name: gate-is-left-to-the-next
description: An update that has nothing to do leaves the gate open for settings, even for those that the cache lacks. Its rival has no turn.
tags: [firmware, unmanaged, api-server]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - apply: &current
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersion
      metadata: {name: current}
      spec: {unmanagedServerRef: {name: node}, version: "2.1", image: {URI: "https://images.invalid/bios-2.1.bin"}}
  - eventually: {object: BIOSVersion/current, match: {status: {state: Completed}}}
  - apply: {<<: *current, metadata: {name: rival}}
  - eventually: {object: BIOSVersion/rival, condition: {type: Ready, reason: Conflict}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BIOSSettings}, hold: true}
  - include: ../steps/tune-unmanaged-node.yaml
  - annotate: {object: UnmanagedServer/node, set: &open {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BIOSVersion/current, expr: size(object.status.spentOpenings) == 1}
  - name: the settings have yet to have their turn
    holds: {object: UnmanagedServer/node, match: {metadata: {annotations: *open}}, for: 2s}
  - clear: stale
  - name: the settings close the gate
    eventually: {object: UnmanagedServer/node, match: {metadata: {annotations: null}}, within: 10s}
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}}
