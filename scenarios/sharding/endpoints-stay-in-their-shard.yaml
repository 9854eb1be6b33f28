apiVersion: bmclab/v1
kind: Scenario
name: endpoints-stay-in-their-shard
description: Each instance enrols only its own Endpoints, and never reverts an edit to their credentials.
tags: [sharding, lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet:
  - {name: rack, owner: prod, enroll: endpoint, profile: dell}
  - {name: spare, owner: canary, enroll: endpoint}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - holds:
      object: BMC/spare
      match: {metadata: {labels: {metal.ironcore.dev/watch-filter: experimental}}, spec: {endpointRef: {name: spare}}}
      expr: has(object.spec.bmcUUID)
  - never: {request: {op: Login}, count: {min: 3}}
  - apply:
      - &twin
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: Endpoint
        metadata: {name: a-twin}
        spec: {ip: "${bmc.rack.ip}", macAddress: "${bmc.rack.mac}"}
      - {<<: *twin, metadata: {name: printer}, spec: {ip: 127.0.0.1, macAddress: "ff:00:00:00:00:01"}}
  - eventually: {object: Endpoint/a-twin, condition: {type: Ready, reason: Conflict}}
  - eventually: {object: Endpoint/printer, condition: {type: Ready, reason: UnknownDevice}}
  - patch: {object: BMCSecret/rack, merge: {data: {password: ZWRpdGVk}}}
  - holds: {object: BMCSecret/rack, match: {data: {password: ZWRpdGVk}}, for: 3s}
  - never: {objects: BMC, count: {min: 3}}
  - delete: {object: Endpoint/spare}
  - eventually: {object: Server/spare-system-0, exists: false}
  - eventually: {bmc: spare, match: {sessions: 0}}
