# Reported in https://bugs.launchpad.net/ironic/+bug/2136276
apiVersion: bmclab/v1
kind: Scenario
name: slow-flash-has-its-own-limit
description: A flash that outlasts the limits for settings and for a silent BMC is seen through.
tags: [field, firmware]
requires: [reference-behaviour, BIOSVersion, BMCVersion]
invariants: [writes-asked-for, records-first]

instances: [{name: prod, args: [--bios-setting-timeout=1s, --firmware-settle-time=1s]}]
fleet: [{name: node, owner: prod, quirks: slow-flash}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 1}
  - {include: ../steps/update-bios.yaml, with: {bmc: node}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, status: True, reason: Completed}}
  - holds: {bmc: node, match: {biosVersion: "2.2", updates: {installed: 1, failed: 0}}}
  - never: {object: BIOSVersion/node, match: {status: {state: Failed}}}
