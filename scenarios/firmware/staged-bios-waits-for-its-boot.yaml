apiVersion: bmclab/v1
kind: Scenario
name: staged-bios-waits-for-its-boot
description: No deadline runs while an update waits for a host's owner, as long as the BMC shows its image. One that then times out is not repeated.
tags: [firmware, unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=300ms, --default-failed-auto-retry-count=3]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - fault: &blank {name: blank, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {BiosVersion: ""}}
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: node}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: VersionUnknown}}
  - clear: blank
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: WaitingForGate}}
  - name: the clock of the first wait is stopped
    holds: {object: BIOSVersion/node, expr: "!object.status.conditions.exists(c, c.type == 'VersionUpgradeIssued')"}
  - include: ../steps/pass-the-gate.yaml

  - name: booting
    fault: {<<: *blank, name: booting}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: booting, count: {min: 8}}
  - name: an empty version is no other version
    holds: &waits {object: BIOSVersion/node, condition: {type: Ready, reason: RebootRequired}}
  - clear: booting

  - patch: &age {object: BIOSVersion/node, merge: {status: {flash: {phaseTime: "2020-01-01T00:00:00.000000Z"}}}}
  - eventually: {object: BIOSVersion/node, expr: "object.status.state == 'Failed' || !object.status.flash.phaseTime.startsWith('2020')"}
  - name: years later it still waits
    holds: *waits

  - fault: {name: gone, request: {op: Read, path: "*/FirmwareInventory*"}, status: 404}
  - {name: aged, patch: *age}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: UpgradeTimedOut}, since: aged}
  - name: the budget pays for no second image
    holds: {object: BIOSVersion/node, match: {status: {state: Failed}}, for: 2s}
  - host: {bmc: node, do: reboot}
  - eventually: {object: BIOSVersion/node, match: {status: {state: Completed}}}
