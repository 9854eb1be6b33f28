apiVersion: bmclab/v1
kind: Scenario
name: bmc-restart-outlasts-the-gate
description: The opening in which a BMC got its image serves for its restart too, even past its time.
tags: [firmware, unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, firmwareVersion: "7.0", quirks: [bmc-image-waits]}]

steps:
  - hardware: {bmc: node, do: holdUpdates}
  - {include: ../steps/update-bmc.yaml, with: {bmc: node}}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {object: BMCVersion/node, match: {status: {flash: {phase: Running}}}}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/gate-expires: "2020-01-01T00:00:00Z"}}
  - hardware: {bmc: node, do: releaseUpdates}
  - name: it is restarted into the image
    eventually: {request: {op: ResetManager}, within: 15s}
  - eventually: {object: BMCVersion/node, match: {status: {state: Completed}}}
  - eventually: {object: UnmanagedServer/node, match: {metadata: {annotations: null}}}
