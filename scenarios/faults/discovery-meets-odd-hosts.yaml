apiVersion: bmclab/v1
kind: Scenario
name: discovery-meets-odd-hosts
description: Discovery names a boot mode only to change it, puts no odd UUID on a command line, and overwrites nobody's Secret.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, started: false}]
fleet:
  - {name: legacy, owner: prod, profile: legacy-boot.profile.yaml}
  - {name: fixed, owner: prod, profile: fixed-boot-mode.profile.yaml}
  - {name: stuck, owner: prod, profile: fixed-boot-mode.profile.yaml}
  - {name: odd, owner: prod}
  - {name: taken, owner: prod}
faults:
  - {name: stuck, request: {bmc: stuck, op: Read, path: /redfish/v1/Systems/1}, merge: {Boot: {BootSourceOverrideMode: Legacy}}}
  - {name: odd, request: {bmc: odd, op: Read, path: /redfish/v1/Systems/1}, merge: {UUID: 1 --registry-url=elsewhere}}

steps:
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: taken-system-0, labels: {metal.ironcore.dev/watch-filter: elsewhere}}
  - instance: {name: prod, do: start}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: {min: 3}}
  - never: {request: {bmc: [odd, taken], op: Write}}
  - eventually: {object: Server/odd-system-0, condition: {type: Ready, reason: UnknownSystem, message: is not a UUID}}
  - eventually: {object: Server/taken-system-0, condition: {type: Ready, reason: Conflict, message: Secret "taken-system-0"}}
  - eventually: {object: Server/stuck-system-0, condition: {type: Ready, reason: Available}}
  - name: a Legacy board that refuses the mode gets its override without
    holds:
      sequence:
        - request: {bmc: stuck, op: SetBoot, status: 400, body: {Boot: {BootSourceOverrideMode: UEFI}}}
        - request: {bmc: stuck, op: SetBoot, applied: true, body: {Boot: {BootSourceOverrideMode: null}}}
  - holds: {request: {bmc: stuck, op: SetBoot}, count: 2}
  - never: {request: {bmc: fixed, op: SetBoot, status: 400}}
