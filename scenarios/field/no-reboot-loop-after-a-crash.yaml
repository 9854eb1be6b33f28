# Reported in Ironic's release note fix-node-info-fwupdate
apiVersion: bmclab/v1
kind: Scenario
name: no-reboot-loop-after-a-crash
description: An operator that is killed while the host tests its new BIOS does not reboot it again.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, quirks: slow-post, biosVersion: "2.1"}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - eventually: {bmc: node, match: {updates: {writing: 1}}}
  - eventually: {bmc: node, match: {bootedFrom: disk}}
  - name: the self-test outlasts the restart, however slow that is
    fault: {name: testing, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {BiosVersion: "2.1"}}
  - name: written
    hardware: {bmc: node, do: releaseUpdates}
  - eventually: {request: {op: Power, body: {ResetType: "On"}}, since: written}
  - instance: {name: prod, do: kill}
  - name: back
    instance: {name: prod, do: start}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: Verifying}}
  - eventually: {request: {op: Read, path: "*/TaskService/Tasks/*"}, since: back, count: {min: 2}}
  - name: it waits for the self-test
    never: {request: {op: Power}, since: back, for: 2s}
  - clear: testing
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {biosVersion: "2.2", updates: {installed: 1, failed: 0}}}
  - holds: {request: {op: Update}, count: 1}
  - name: one reboot, and the discovery that follows a maintenance
    holds: {request: {op: Power, body: {ResetType: ["On", ForceRestart, GracefulRestart]}}, since: written, count: {max: 2}}
