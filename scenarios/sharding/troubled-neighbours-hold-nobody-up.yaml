apiVersion: bmclab/v1
kind: Scenario
name: troubled-neighbours-hold-nobody-up
description: An instance elects its leader and serves a claim while others are dead, paused with their lease, or flooded.
tags: [sharding]
requires: [reference-behaviour]

instances:
  - {name: dead, watchFilter: dead, args: &elected [--leader-elect, --leader-elect-lease-duration=5m, --leader-elect-renew-deadline=4m]}
  - {name: paused, watchFilter: paused, args: *elected}
  - {name: flooded, watchFilter: flooded, args: *elected}
  - {name: prod, started: false, args: *elected}
fleet:
  - {name: node, owner: prod}
  - {name: dead, owner: dead, enroll: unmanaged}
  - {name: paused, owner: paused, enroll: unmanaged}
  - {name: flood, owner: flooded, count: 40}
faults:
  - {name: swamp, request: {bmc: flood, op: Read, path: /redfish/v1/Systems/*}, status: 503}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - instance: {name: dead, do: kill}
  - instance: {name: paused, do: pause}
  - name: start
    instance: {name: prod, do: start}
  - include: ../steps/reserve-node.yaml
  - eventually: {request: {from: flooded, status: 503}, since: start, count: {min: 40}}
  - instance: {name: paused, do: resume}
