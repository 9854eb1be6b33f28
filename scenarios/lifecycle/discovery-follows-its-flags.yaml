apiVersion: bmclab/v1
kind: Scenario
name: discovery-follows-its-flags
description: Discovery starts again after its timeout, takes no old report, and restarts a running host only if told to.
tags: [lifecycle]
requires: [reference-behaviour]

instances:
  - {name: hasty, args: [--server-resync-interval=1h, --discovery-timeout=2s]}
  - {name: strict, watchFilter: strict, args: [--enforce-first-boot, --registry-data-max-age=1ns, --power-polling-timeout=1h]}
fleet:
  - {name: running, owner: hasty, power: On}
  - {name: restarted, owner: strict, power: On}
faults:
  - {name: slow-to-stop, request: {bmc: restarted, op: Power}, status: 204, times: 1}

steps:
  - name: start
    eventually: {request: {bmc: restarted, op: Power}}
  - name: asked
    holds: {bmc: restarted, match: {power: On}}
  - eventually: {request: {bmc: restarted, op: Read, path: /redfish/v1/Systems/1}, since: asked, count: {min: 8}}
  - never: {request: {bmc: restarted, op: SetBoot}, for: 1500ms}
  - host: {bmc: restarted, do: powerOff}
  - eventually: {object: Server/restarted-system-0, condition: {type: Ready, reason: WaitingForRegistration}}
  - name: every report is too old
    never: {object: Server/restarted-system-0, match: {status: {state: Available}}, for: 4s}
  - name: this protocol needs no report
    patch: {object: BMC/restarted, merge: {spec: {protocol: {name: RedfishWithRegistryPatch}}}}
  - eventually: {object: Server/restarted-system-0, condition: {type: Ready, reason: Available}}

  - eventually:
      object: Server/running-system-0
      match: {status: {state: Initial}}
      condition: {type: Ready, message: discovery timed out}
      since: start
  - eventually: {api: {from: hasty, verb: create, kind: ServerBootConfiguration, status: 201}, count: {min: 2}}
  - never: {request: {bmc: running, op: Power}}
