apiVersion: bmclab/v1
kind: Scenario
name: endpoint-twins-in-any-spelling
description: Two Endpoints whose MAC addresses differ only in case and separators get one BMC.
tags: [references]
requires: [reference-behaviour]

instances: [{name: prod, started: false}]
fleet: [{name: node, owner: prod, enroll: endpoint}]

steps:
  # The letters at the end leave the prefix as it is, and make sure that there is a case to differ in.
  # The lab knows neither address, so its own Endpoint stays, and gives the instance its right to the BMC.
  - apply:
      - &first
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: Endpoint
        metadata: {name: first}
        spec: {ip: "${bmc.node.ip}", macAddress: "${bmc.node.mac}:ab:cd"}
      - {<<: *first, metadata: {name: twin}, spec: {ip: "${bmc.node.ip}", macAddress: "${bmc.node.mac}-AB.CD"}}
  - instance: {name: prod, do: start}
  - eventually: {object: Endpoint/twin, condition: {type: Ready}}
  - holds: {object: Endpoint/twin, condition: {type: Ready, reason: Conflict}}
  - eventually: {objects: Endpoint, condition: {type: Ready, reason: Enrolled}, count: 2}
  - holds: {objects: BMC, count: 2}
