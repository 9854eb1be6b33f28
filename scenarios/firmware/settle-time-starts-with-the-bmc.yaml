apiVersion: bmclab/v1
kind: Scenario
name: settle-time-starts-with-the-bmc
description: A BMC that has been away for longer than the settle time still gets that time to show its new version.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--firmware-settle-time=10m, --firmware-timeout=1000000h]}]
fleet: [{name: node, owner: prod, firmwareVersion: "7.0"}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - fault: {name: late, request: {op: Read, path: /redfish/v1/Managers/BMC}, merge: {FirmwareVersion: "7.0"}}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - eventually: {object: BMCVersion/node, match: {status: {flash: {phase: Staged}}}, condition: {type: Ready, reason: Verifying}}
  - name: aged
    patch: {object: BMCVersion/node, merge: {status: {flash: {phaseTime: "2020-01-01T00:00:00.000000Z"}}}}
  - name: it is not restarted
    never: {request: {op: ResetManager}, for: 3s}
  - clear: late
  - eventually: {object: BMCVersion/node, match: {status: {state: Completed}}}
