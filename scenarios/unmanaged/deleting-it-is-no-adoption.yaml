apiVersion: bmclab/v1
kind: Scenario
name: deleting-it-is-no-adoption
description: A BMC creates no Server for an unmanaged system, not even after its UnmanagedServer is deleted.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, started: false}]
fleet: [{name: twin, systems: 2, owner: prod}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: UnmanagedServer
      metadata: {name: first}
      spec: {bmcRef: {name: twin}, systemUUID: "${bmc.twin.uuid}"}
  - instance: {name: prod, do: start}
  - eventually: {object: Server/twin-system-1, match: {status: {state: Available}}}
  - eventually: {object: UnmanagedServer/first, condition: {type: Ready, status: True}}
  - delete: {object: UnmanagedServer/first}
  - never: {object: Server/twin-system-0, exists: true, for: 3s}
  - name: adopt on purpose
    annotate: {object: BMC/twin, set: {metal.ironcore.dev/unmanaged-systems: null}}
  - eventually: {object: Server/twin-system-0, match: {status: {state: Available}}}
