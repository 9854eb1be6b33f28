apiVersion: bmclab/v1
kind: Scenario
name: bmc-must-be-back-for-good
description: A BMC's update is Completed only after three good reads in a row, and its own settings give way to it.
tags: [firmware, settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--resource-polling-interval=4s, --server-resync-interval=1s]}]
fleet: [{name: node, owner: prod, profile: dell, firmwareVersion: "7.0"}]

steps:
  - include: ../steps/reserve-node.yaml
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tune}
      spec: {BMCRef: {name: node}, version: "7.0", settings: {NTPConfigGroup.1.NTP1: a}, serverMaintenancePolicy: OwnerApproval}
  - eventually: {object: BMCSettings/tune, condition: {type: Ready, reason: WaitingForMaintenance}}
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - eventually: {object: BMCSettings/tune, condition: {type: Ready, reason: VersionUpdatePending, message: comes first}, within: 10s}
  - eventually: {object: BMCVersion/node, match: {status: {flash: {phase: Running}}}}

  - hardware: {bmc: node, do: releaseUpdates}
  - annotate: {object: BMCVersion/node, set: {example.com/look: now}}
  - name: the reads are at least two seconds apart
    never: {object: BMCVersion/node, match: {status: {state: Completed}}, for: 2s}
  - eventually: {object: BMCVersion/node, match: {status: {state: Completed}}}
  - eventually: {object: BMC/node, match: {status: {firmwareVersion: "7.1"}}}
  - never: {request: {op: [WriteManager, ResetManager]}}
