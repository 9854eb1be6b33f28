apiVersion: bmclab/v1
kind: Scenario
name: automatic-restart-is-not-repeated
description: A failing BMC that takes its restart and goes on failing gets no other, not even from a new process.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--bmc-failure-reset-delay=1s, --bmc-reset-waiting-interval=1s]}]
fleet: [{name: node, owner: prod}]

steps:
  - annotate: {object: BMC/node, set: &other {metal.ironcore.dev/operation: something-else}}
  - instance: {name: prod, do: start}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: the last thing before a restart is to look for unmanaged hosts
    fault: {name: deciding, api: &list {from: prod, verb: list, kind: UnmanagedServer}, hold: true}
  - fault: {name: failing, request: &manager {op: Read, path: /redfish/v1/Managers/BMC}, status: 500}
  - eventually: {api: *list, since: the last thing before a restart is to look for unmanaged hosts}
  - fault: {name: slow, request: {op: ResetManager}, hold: true}
  - clear: failing
  - clear: deciding
  - eventually: {request: {op: ResetManager}}
  - name: restarted
    fault: {name: still-failing, request: *manager, status: 500}
  - clear: slow
  - eventually: {object: BMC/node, condition: {type: Reset, status: True, reason: AutoResetting}, since: restarted}
  - eventually: {object: BMC/node, match: {status: {state: Error}}}
  - name: overdue
    eventually: {request: *manager, count: {min: 4}, since: overdue}
  - never: &again {object: BMC/node, condition: {type: Reset, status: False}}
  - instance: {name: prod, do: restart}
  - name: a new process
    eventually: {request: *manager, count: {min: 7}, since: a new process}
  - never: *again
  - clear: still-failing
  - eventually: {object: BMC/node, match: {status: {state: Enabled}}, condition: {type: Reset, reason: ResetComplete}}
  - holds: {request: {op: ResetManager}, count: 1}
  - name: an operation that did not ask for the restart stays
    holds: {object: BMC/node, match: {metadata: {annotations: *other}}}
