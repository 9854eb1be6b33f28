apiVersion: bmclab/v1
kind: Scenario
name: servers-outlast-failures
description: A BMC is not Ready until each system has its Server or its note, and takes no failed read for the absence of an unmanaged host.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: first, owner: prod, enroll: unmanaged}
  - {name: node, owner: prod, systems: 4}
faults:
  - {name: systems, request: {bmc: node, op: Read, path: /redfish/v1/Systems/2}, status: 500}
  - {name: letters, request: {bmc: node, op: Read, path: /redfish/v1/Systems/3}, merge: {UUID: abcdef00-0000-0000-0000-000000000000}}

steps:
  - eventually: {object: UnmanagedServer/first, condition: {type: Ready, status: True}}
  - eventually: {object: BMC/node, condition: {type: Ready}}
  - holds: {object: BMC/node, condition: {type: Ready, reason: InternalServerError}}
  - name: a note is read with its spaces, and for whole URIs
    annotate: {object: BMC/node, set: {metal.ironcore.dev/unmanaged-systems: "/redfish/v1/Systems/10, /redfish/v1/Systems/4"}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: UnmanagedServer
      metadata: {name: third}
      spec: {bmcRef: {name: node}, systemUUID: ABCDEF00-0000-0000-0000-000000000000, systemURI: /redfish/v1/Systems/3/}
  - fault: {name: list, api: &list {from: prod, verb: list, kind: UnmanagedServer}, status: 500}
  - clear: systems
  - eventually: {api: {<<: *list, status: 500}, count: {min: 4}, within: 10s}
  - never: &created {api: &create {from: prod, verb: create, kind: Server}}
  - never: {<<: *created, for: 1s}
  - fault: {name: confirm, api: &confirm {from: prod, verb: get, object: BMC/node}, status: 500}
  - fault: {name: note, api: {from: prod, verb: patch, object: BMC/node}, status: 500}
  - clear: list
  - label: {object: BMC/node, set: {look: first}}
  - eventually: {api: {<<: *confirm, status: 500}, count: {min: 2}, within: 10s}
  - never: *created
  - name: one that cannot be created holds no other up
    fault: {name: create, api: {<<: *create, object: Server/node-system-0}, status: 500}
  - clear: confirm
  - label: {object: BMC/node, set: {look: again}}
  - eventually: {object: Server/node-system-1, exists: true, within: 10s}
  - eventually: {api: {<<: *create, status: 500}, within: 10s}
  - clear: create
  - label: {object: BMC/node, set: {look: once-more}}
  - eventually: {object: Server/node-system-0, exists: true, within: 10s}
  - never: {object: BMC/node, condition: {type: Ready, status: True}, for: 300ms}
  - clear: note
  - label: {object: BMC/node, set: {look: at-last}}
  - eventually: {object: BMC/node, condition: {type: Ready, status: True}}
  - holds: {object: BMC/node, expr: "object.metadata.annotations['metal.ironcore.dev/unmanaged-systems'].endsWith('/redfish/v1/Systems/3')"}
  - holds: {objects: Server, count: 2}
