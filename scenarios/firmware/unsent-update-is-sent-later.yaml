apiVersion: bmclab/v1
kind: Scenario
name: unsent-update-is-sent-later
description: A request that never left the operator is no unknown one, even if the API server loses the reply to its record.
tags: [firmware, api-server]
requires: [reference-behaviour]

instances: [{name: prod, args: [--firmware-settle-time=200ms]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - {include: ../steps/update-unmanaged-bios.yaml, with: {host: node}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: WaitingForGate}}
  # A new process trusts its cache, having written no status that it could lack.
  - instance: {name: prod, do: stop}
  - name: fresh cache
    instance: {name: prod, do: start}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: fresh cache}
  - name: lossy
    fault: {name: lossy, api: {from: prod, verb: update, object: BIOSVersion/node}, loseReply: true, times: 1}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BIOSVersion}, hold: true}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - name: a pass that does not see the record makes another, in vain
    eventually: {api: {from: prod, verb: update, object: BIOSVersion/node, status: 409}, since: lossy}
  - clear: stale
  - eventually: {object: UnmanagedServer/node, match: {metadata: {annotations: null}}}
  - holds: {object: BIOSVersion/node, condition: {type: Ready, reason: RebootRequired}}
  - holds: {request: {op: Update}, count: 1}
