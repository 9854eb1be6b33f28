apiVersion: bmclab/v1
kind: Scenario
name: ignored-update-lets-the-machine-go
description: An update that is ignored before it has sent its image loses its hold. One whose image is under way keeps it.
tags: [firmware, api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=300ms]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - fault: {name: other, request: {op: Read, path: /redfish/v1/UpdateService/FirmwareInventory}, status: 500}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - eventually: &held {object: BMC/node, expr: "has(object.metadata.annotations) && 'metal.ironcore.dev/flashing' in object.metadata.annotations"}
  - name: the update is stuck before its request
    eventually: {request: {op: Read, path: /redfish/v1/UpdateService/FirmwareInventory, status: 500}}
  - annotate: {object: BIOSVersion/node, set: &ignore {metal.ironcore.dev/operation: ignore}}
  - clear: other
  - name: the hold ends
    eventually: {object: BMC/node, match: {metadata: {annotations: {metal.ironcore.dev/flashing: null}}}, within: 15s}
  - never: {request: {op: Update}}

  - name: the host is slow to show its new version
    fault: {name: installing, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {BiosVersion: "2.1"}}
  - annotate: {object: BIOSVersion/node, set: &resume {metal.ironcore.dev/operation: null}}
  - eventually: {object: BIOSVersion/node, match: {status: {flash: {phase: Verifying}}}}
  - annotate: {object: BIOSVersion/node, set: *ignore}
  - name: the hold stays
    holds: {<<: *held, for: 2s}
  - clear: installing
  - annotate: {object: BIOSVersion/node, set: *resume}
  - eventually: {object: BIOSVersion/node, match: {status: {state: Completed}}}
