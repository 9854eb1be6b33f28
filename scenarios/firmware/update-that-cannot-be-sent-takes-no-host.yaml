apiVersion: bmclab/v1
kind: Scenario
name: update-that-cannot-be-sent-takes-no-host
description: No Server goes into maintenance for a BMC without SimpleUpdate, for a spec without a target, or for a version that it runs already.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: uploads-only, owner: prod, biosVersion: "2.1"}
  - {name: current, owner: prod, biosVersion: "2.2"}

faults:
  - {name: no-action, request: {bmc: uploads-only, path: /redfish/v1/UpdateService}, merge: {Actions: null}}

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2}
  - {include: ../steps/update-bios.yaml, with: {bmc: uploads-only}}
  - {include: ../steps/update-bios.yaml, with: {bmc: current}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCVersion
      metadata: {name: aimless}
      spec: {version: "7.1", image: {URI: "https://images.invalid/bmc-7.1.bin"}}
  - eventually: {object: BIOSVersion/uploads-only, match: {status: {state: Failed}}, condition: {type: Ready, message: SimpleUpdate}}
  - eventually: {object: BIOSVersion/current, match: {status: {state: Completed}}}
  - eventually: {object: BMCVersion/aimless, condition: {type: Ready, reason: InvalidSpec}}
  - never: {objects: ServerMaintenance, count: {min: 1}}
