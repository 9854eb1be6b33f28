apiVersion: bmclab/v1
kind: Scenario
name: one-settings-object-per-bmc
description: A second BMCSettings for a BMC writes nothing until the first is deleted.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, firmwareVersion: "7", enroll: unmanaged}]

steps:
  - apply: &first
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: first}
      spec: {BMCRef: {name: node}, version: "7", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "first"}'}}
  - eventually: {object: BMCSettings/first, match: {status: {state: Applied}}}
  - apply:
      <<: *first
      metadata: {name: another}
      spec: {BMCRef: {name: node}, version: "7", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "another"}'}}
  - eventually: {object: BMCSettings/another, condition: {type: Ready, reason: Conflict}, within: 10s}
  - holds: {request: {op: Write}, count: 1}
  - delete: {object: BMCSettings/first}
  - eventually: {object: BMCSettings/another, match: {status: {state: Applied}}}
  - holds: {object: BMC/node, match: {spec: {bmcSettingsRef: {name: another}}}}
  - holds: {request: {op: Write}, count: 2}
  - name: the lock counts for more than age
    apply: {<<: *first, metadata: {name: younger}}
  - eventually: {object: BMCSettings/younger, condition: {type: Ready, reason: Conflict}}
  - patch: {object: BMC/node, merge: {spec: {bmcSettingsRef: {name: younger}}}}
  - eventually: {object: BMCSettings/younger, match: {status: {state: Applied}}, within: 10s}
  - eventually: {object: BMCSettings/another, condition: {type: Ready, reason: Conflict}}
  - name: only its holder gives it up
    delete: {object: BMCSettings/another}
  - eventually: {object: BMCSettings/another, exists: false}
  - holds: {object: BMC/node, match: {spec: {bmcSettingsRef: {name: younger}}}, since: only its holder gives it up}
  - name: a BMC that is not found holds no deletion up
    delete: {object: [UnmanagedServer/node, BMC/node]}
  - eventually: {object: BMCSettings/younger, condition: {type: Ready, reason: NotFound}}
  - delete: {object: BMCSettings/younger}
  - eventually: {object: BMCSettings/younger, exists: false, within: 10s}
