apiVersion: bmclab/v1
kind: Scenario
name: gate-command-with-another-owner
description: kubectl metal gate takes a flow through its openings with a reboot command, and its gate expires when it is killed.
tags: [gate]
requires: [reference-behaviour]

actors:
  - {name: admin}
  # It runs one command at a time beside the steps, for start-gate.yaml.
  - name: background
    command:
      - sh
      - -c
      - |
        cd "$TMPDIR"
        while :; do
          until mv job started 2>/dev/null; do sleep 0.2; done
          sh -c 'echo $$ >pid; eval "exec kubectl-metal gate $(cat started)"'
          echo "exit status $?."
        done

instances: [{name: prod}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.1"
        settingsFlow:
          - {name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}
          - {name: network, priority: 2, settings: {PxeRetryCount: "7"}}
  - include: run-gate.yaml
    with: {args: node --reboot-command false --dry-run, status: 0, says: would open the gate for BIOSSettings/tune}
  - never: {api: {from: admin, verb: [patch, update]}}

  - instance: {name: prod, do: stop}
  - name: a run is killed with its gate open, and no operator
    include: start-gate.yaml
    with: {args: node --reboot-command false --operator-timeout 15s, says: opened the gate}
  - include: signal-gate.yaml
    with: {signal: KILL, status: 137}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: "true"}}}, for: 15s}
  - instance: {name: prod, do: start}
  - eventually: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: null}}}}
  - never: {request: {op: WriteBIOS}}

  - name: a command that fails leaves the values staged, and says so
    include: run-gate.yaml
    with: {args: node --reboot-command false, status: 1, says: "exit status 1; values or firmware may be staged"}

  - name: flow
    include: start-gate.yaml
    with: {args: "node --reboot-command 'echo please reboot $1'", says: "> please reboot node"}
  - name: a second run is refused meanwhile
    include: run-gate.yaml
    with: {args: node --reboot-command false, status: 1, says: another run is at work on it}
  - host: {bmc: node, do: reboot}
  - eventually: {log: {from: background, contains: "> please reboot node"}, since: flow, count: 2}
  - host: {bmc: node, do: reboot}
  - eventually: {log: {from: background, contains: exit status 0.}}
  - holds: {bmc: node, match: {bios: {ProcTurboMode: Disabled, PxeRetryCount: 7}}}
  - holds: {request: {op: WriteBIOS}, count: 2}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: null}}}

  - name: a host with nothing to change is left alone
    include: run-gate.yaml
    with: {args: node --reboot-command false, status: 0, says: "node: Unchanged"}
  - never: {api: {from: admin, verb: [patch, update]}, since: gate run}
