apiVersion: bmclab/v1
kind: Scenario
name: retries-take-turns
description: A child takes its place from the moment that it is given a retry, and a write that fails loses no other child's.
tags: [rollouts, api-server]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, count: 2, owner: prod, enroll: unmanaged, firmwareVersion: "1"}]

steps:
  - fault: {name: refuse, request: {op: WriteManager}, status: 400}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettingsSet
      metadata: {name: id}
      spec:
        bmcSelector: {}
        rollout: {maxInProgress: 1}
        bmcSettingsTemplate: {version: "1", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}}
  - eventually: {object: BMCSettingsSet/id, match: {status: {failedBMCSettings: 2, rollout: {inProgress: null}}}}
  - clear: refuse
  - fault: {name: slow, api: &begins {from: prod, verb: update, object: BMCSettings/id-node-0}, hold: true}
  - fault: {name: error, api: {from: prod, verb: patch, object: BMCSettings/id-node-1}, status: 500, times: 1}
  - name: retry
    annotate: {object: BMCSettingsSet/id, set: {metal.ironcore.dev/operation: retry-child}}
  - eventually: {api: *begins, since: retry}
  - eventually: {object: BMCSettingsSet/id, match: {metadata: {annotations: null}}}
  - name: the second waits
    never: {request: {op: WriteManager}, since: retry, for: 2s}
  - clear: slow
  - name: both are retried
    eventually: {object: BMCSettingsSet/id, match: {status: {completedBMCSettings: 2}}, within: 10s}
