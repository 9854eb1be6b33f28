apiVersion: bmclab/v1
kind: Scenario
name: rollout-halts-on-failure
description: Past maxFailed a set starts no child, and says which failed. A retry of them all takes turns too, and a corrected template goes on.
tags: [rollouts]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, count: 3, owner: prod, enroll: unmanaged, firmwareVersion: "1"}]

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 3}
  - fault: {name: refuse, request: {op: WriteManager}, status: 400}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettingsSet
      metadata: {name: id}
      spec:
        bmcSelector: {}
        rollout: {maxInProgress: 1, maxFailed: 1}
        bmcSettingsTemplate: {version: "1", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}}
  - name: two failures halt it
    eventually: &halted
      object: BMCSettingsSet/id
      condition: {type: Ready, reason: RolloutHalted, message: "id-node-0, id-node-1;"}
      match: {status: {failedBMCSettings: 2, rollout: {failed: [id-node-0, id-node-1], waiting: 1, inProgress: null}}}
      within: 5s
  - never: {object: BMCSettings/id-node-2, exists: true}

  - clear: refuse
  - fault: {name: slow, request: {op: WriteManager, bmc: node-0}, hold: true}
  - name: retry
    annotate: {object: BMCSettingsSet/id, set: {metal.ironcore.dev/operation: retry-child}}
  - eventually: {object: BMCSettingsSet/id, match: {metadata: {annotations: null}}}
  - eventually: {request: {op: WriteManager, bmc: node-0}, since: retry, within: 5s}
  - name: the second retry waits
    never: {request: {op: WriteManager, bmc: [node-1, node-2]}, since: retry, for: 300ms}
  - clear: slow
  - name: and is not forgotten
    eventually: {object: BMCSettingsSet/id, condition: {type: Ready, status: True}, match: {status: {completedBMCSettings: 3}}, within: 5s}
  - holds: {objects: BMCSettings, match: {metadata: {annotations: null}}, all: true}

  - fault: {name: refuse-one, request: {op: WriteManager, bmc: node-1}, status: 400}
  - patch:
      object: BMCSettingsSet/id
      merge: {spec: {rollout: {maxFailed: 0}, bmcSettingsTemplate: {settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "b"}'}}}}
  - eventually: {object: BMCSettingsSet/id, condition: {type: Ready, reason: RolloutHalted, message: ": id-node-1;"}}
  - eventually: {settled: 200ms}
  - clear: refuse-one
  - name: correction
    patch:
      object: BMCSettingsSet/id
      merge: {spec: {bmcSettingsTemplate: {settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "c"}'}}}}
  - eventually: {object: BMCSettingsSet/id, condition: {type: Ready, status: True, current: true}, within: 5s}
  - name: the one that failed goes first
    holds:
      sequence: [{request: {op: WriteManager, bmc: node-1}}, {request: {op: WriteManager, bmc: node-0}}, {request: {op: WriteManager, bmc: node-2}}]
      since: correction
