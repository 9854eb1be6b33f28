apiVersion: bmclab/v1
kind: Scenario
name: events-say-what-went-wrong
description: An object that cannot go on gets a warning event, and a normal one when it can.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]
faults: [{name: broken, request: {op: Read}, status: 500}]

steps:
  - eventually: {objects: Event, match: {type: Warning, reason: InternalServerError, involvedObject: {kind: BMC, name: node}}, any: true}
  - clear: broken
  - eventually: {objects: Event, match: {type: Normal, reason: Connected, involvedObject: {kind: UnmanagedServer, name: node}}, any: true}
