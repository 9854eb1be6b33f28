apiVersion: bmclab/v1
kind: Scenario
name: override-is-for-one-boot
description: A lasting network override is replaced by one for a single boot. An override that fails with 500 is not tried in another form.
tags: [hardware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: lasting, owner: prod}, {name: failing, owner: prod}]
faults:
  - name: continuous
    request: {bmc: lasting, op: Read, path: /redfish/v1/Systems/1}
    merge: {Boot: {BootSourceOverrideTarget: Pxe, BootSourceOverrideEnabled: Continuous}}
  - {name: failing, request: {bmc: failing, op: SetBoot}, status: 500}

steps:
  - eventually: {request: {bmc: lasting, op: Write}}
  - holds: {request: {bmc: lasting, op: SetBoot, body: {Boot: {BootSourceOverrideEnabled: Once}}}}
  - eventually: {object: Server/failing-system-0, condition: {type: Ready, reason: InternalServerError}}
  - never: {request: {bmc: failing, op: SetBoot, body: {Boot: {BootSourceOverrideMode: UEFI}}}}
