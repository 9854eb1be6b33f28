apiVersion: bmclab/v1
kind: Scenario
name: flash-outlasts-edits
description: An image that is being written is followed to its end, although its object is edited or deleted.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: edited, owner: prod, biosVersion: "2.1"}
  - {name: mended, owner: prod, biosVersion: "2.1"}
  - {name: deleted, owner: prod, biosVersion: "2.1"}

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 3}
  - hardware: {bmc: [edited, mended, deleted], do: holdUpdates}
  - {include: ../steps/update-bios.yaml, with: {bmc: mended}}
  - {include: ../steps/update-bios.yaml, with: {bmc: edited}}
  - {include: ../steps/update-bios.yaml, with: {bmc: deleted}}
  - eventually: {objects: BIOSVersion, match: {status: {flash: {phase: Running}}}, all: true}
  - delete: {object: BIOSVersion/deleted}
  - each: {name: [edited, mended]}
    steps:
      - patch: {object: "BIOSVersion/${each.name}", merge: {spec: {version: "2.3", image: {URI: "https://images.invalid/bios-2.3.bin"}}}}
      - eventually: {object: "BIOSVersion/${each.name}", condition: {type: Ready, current: true}}
  - holds: {objects: BIOSVersion, match: {status: {state: InProgress, flash: {version: "2.2"}}}, count: 3, for: 500ms}

  - hardware: {bmc: mended, do: failUpdate}
  - hardware: {bmc: [edited, mended, deleted], do: releaseUpdates}
  - eventually: {object: BIOSVersion/deleted, exists: false, within: 10s}
  - holds: {bmc: deleted, match: {biosVersion: "2.2"}}
  - holds: {object: BMC/deleted, match: {metadata: {annotations: {metal.ironcore.dev/flashing: null}}}}
  - eventually: {object: BIOSVersion/edited, match: {status: {state: Completed}}}
  - name: the failure of the old image is none of the new one's
    eventually: {object: BIOSVersion/mended, match: {status: {state: Completed}}, within: 15s}
  - holds: {bmc: [edited, mended], match: {biosVersion: "2.3"}}
  - holds: {request: {op: Update}, count: 5}
  - eventually: {objects: ServerMaintenance, count: 0}
