apiVersion: bmclab/v1
kind: Scenario
name: quiet-enrolment-still-reports-trouble
description: With --quiet-enrolment, a routine enrolment gets no event. Trouble gets one, and so does its end.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--quiet-enrolment]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - fault: {name: broken, request: {op: Read}, status: 500}
  # Events are sent in order, so any for the enrolment would have come before this one.
  - name: trouble gets an event
    eventually: {objects: Event, match: {type: Warning, reason: InternalServerError, involvedObject: {kind: BMC}}, any: true}
  - name: a routine enrolment is quiet
    never: {objects: Event, match: {type: Normal}, any: true}
  - clear: broken
  - name: the recovery gets an event
    eventually: {objects: Event, match: {type: Normal, reason: Connected}, any: true, within: 10s}
