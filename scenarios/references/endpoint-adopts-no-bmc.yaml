apiVersion: bmclab/v1
kind: Scenario
name: endpoint-adopts-no-bmc
description: An Endpoint leaves a BMC of its own name alone, unless that BMC takes its address from it.
tags: [references]
requires: [reference-behaviour]

instances: [{name: prod, started: false}]
fleet:
  - {name: taken, owner: prod, enroll: endpoint}
  - {name: prepared, owner: prod, enroll: endpoint}

steps:
  - apply:
      - &bmc
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: taken}
        spec: {endpointRef: {name: another}, protocol: &protocol {name: Redfish, port: 443}, bmcSecretRef: &missing {name: missing}}
      - {<<: *bmc, metadata: {name: prepared}, spec: {endpointRef: {name: prepared}, protocol: *protocol, bmcSecretRef: *missing}}
  - instance: {name: prod, do: start}
  - eventually: {objects: Endpoint, condition: {type: Ready}, count: 2}
  - holds: {object: Endpoint/taken, condition: {type: Ready, reason: Conflict, message: BMC "taken"}}
  - holds: {object: Endpoint/prepared, condition: {type: Ready, status: True}}
  - holds: {objects: BMC, match: {spec: {bmcSecretRef: *missing}}, count: 2}
  - never: {request: {bmc: prepared}}
