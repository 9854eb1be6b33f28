apiVersion: bmclab/v1
kind: Scenario
name: deposed-leader-writes-nothing
description: A leader that is paused on a read, and resumes after it has lost its lease, sends no write.
tags: [sharding]
requires: [reference-behaviour]

# Rare renewals leave room for the pause. The lease is longer to match, or one late renewal would depose the leader.
instances: [{name: prod, replicas: 2, args: [--leader-elect-retry-period=2s, --leader-elect-renew-deadline=6s, --leader-elect-lease-duration=7s]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - instance: {name: prod, do: pause, replica: leader, as: first}
  - instance: {name: prod, do: resume, replica: first}
  - fault: {name: boot, request: {from: prod/first, op: SetBoot}, holdReply: true}
  - name: claim
    include: ../steps/claim.yaml
    with: {claim: web}
  - eventually: {request: {op: SetBoot}, since: claim}
  - name: last read
    fault: {name: read, request: {from: prod/first, op: Read, path: /redfish/v1/Systems/*}, hold: true}
  - clear: boot
  - eventually: {request: {from: prod/first, op: Read, path: /redfish/v1/Systems/*}, since: last read}
  - name: renewal
    eventually: {api: {from: prod/first, verb: update, kind: Lease, status: 200}, since: renewal}
  - name: the pause falls between two renewals, or the election itself would end the process as it resumes
    never: {request: {op: Power}, since: claim, for: 300ms}
  - name: pause
    instance: {name: prod, do: pause, replica: first}
  - name: the successor is held up too, so that only the lease stands in the way
    fault: {name: successor, request: {op: Login}, hold: true}
  - eventually: {request: {op: Login}, since: pause}
  - clear: read
  - instance: {name: prod, do: resume, replica: first}
  - eventually: {request: {from: prod/first, op: Logout}}
  - clear: successor
  - eventually: {bmc: node, match: {power: On}}
  - never: {request: {from: prod/first, op: Write}, since: pause}
