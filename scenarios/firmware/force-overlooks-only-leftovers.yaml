apiVersion: bmclab/v1
kind: Scenario
name: force-overlooks-only-leftovers
description: Force overlooks an image in Supermicro's staging area, and none that is sure to be staged. Without Force, both are waited for.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: leftover, owner: prod, profile: supermicro, biosVersion: "2.1"}
  - {name: staged, owner: prod, profile: lenovo, biosVersion: "2.1"}

faults:
  - {name: other, request: {op: Read, path: ["*/Staging_BIOS", "*/UEFI-Pending"]}, merge: {Version: "9.9"}}

steps:
  - {include: ../steps/update-bios.yaml, with: {bmc: leftover}}
  - {include: ../steps/update-bios.yaml, with: {bmc: staged}}
  - name: both wait
    eventually: {objects: BIOSVersion, condition: {type: Ready, reason: FirmwareStaged}, count: 2, within: 15s}
  - patch: {objects: BIOSVersion, merge: {spec: {updatePolicy: Force}}}
  - name: the leftover is overlooked
    eventually: {object: BIOSVersion/leftover, match: {status: {state: Completed}}, within: 15s}
  - name: the staged image is not
    never: {request: {bmc: staged, op: Update}, for: 1s}
  - eventually: {object: BIOSVersion/staged, condition: {type: Ready, reason: FirmwareStaged, current: true}}
