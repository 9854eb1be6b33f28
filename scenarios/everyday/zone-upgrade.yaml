apiVersion: bmclab/v1
kind: Scenario
name: zone-upgrade
description: One zone's instance is replaced while a claim and a BIOS change are in flight. Each is finished once, and the other zone works on.
tags: [everyday, sharding]
requires: [reference-behaviour]

instances:
  - {name: old, networks: [az-a]}
  - {name: new, networks: [az-a], started: false}  # give it `operator:` to try a real upgrade
  - {name: west, networks: [az-b], watchFilter: west}
fleet:
  - {name: web, owner: old, network: az-a}
  - {name: node, owner: old, network: az-a, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {name: far, owner: west, network: az-b}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - name: work
    fault: {name: slow, request: {from: old, op: [Power, WriteBIOS]}, holdReply: true}
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - include: ../steps/tune-unmanaged-node.yaml
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {request: {op: [Power, WriteBIOS], applied: true}, count: 2, since: work}

  - name: upgrade
    instance: {name: old, do: kill}
  - eventually: {request: {from: west, op: Read}, since: upgrade}
  - instance: {name: new, do: start}
  - eventually: {object: Server/web-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}}
  - host: {bmc: node, do: reboot}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - never: {request: {op: [Power, WriteBIOS]}, since: upgrade}
