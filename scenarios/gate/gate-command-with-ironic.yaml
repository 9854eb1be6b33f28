apiVersion: bmclab/v1
kind: Scenario
name: gate-command-with-ironic
description: kubectl metal gate changes the BIOS of real Ironic's nodes, in each state that it can meet them in.
tags: [gate, ironic]
requires: [reference-behaviour, ironic]

# One Ironic serves all cases, since it is slow to start. Each case has a host of its own.
actors:
  - {name: ironic, command: [bmclab, ironic, serve]}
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
fleet:
  - &host {name: tenant, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {<<: *host, name: cleaning}
  - {<<: *host, name: locked}
  - {<<: *host, name: repair}
  - {<<: *host, name: refusing}
  - {<<: *host, name: interrupted}
  - {<<: *host, name: killed, power: Off}
  - {<<: *host, name: twins}
  - {<<: *host, name: spare, count: 2, power: Off, labels: {rack: spare}}

steps:
  - eventually: {log: {from: ironic, contains: Ironic is ready}, within: 5m}
  - each:
      node:
        - {name: tenant, bmc: tenant, state: active}
        - {name: cleaning, bmc: cleaning, state: manageable}
        - {name: locked, bmc: locked, state: manageable}
        - {name: repair, bmc: repair, state: manageable}
        - {name: refusing, bmc: refusing, state: manageable}
        - {name: interrupted, bmc: interrupted, state: manageable}
        - {name: killed, bmc: killed, state: manageable}
        - {name: castor, bmc: twins, state: manageable}
        - {name: pollux, bmc: twins, state: manageable}
        - {name: node-0, bmc: spare-0, state: available}
        - {name: node-1, bmc: spare-1, state: available}
    steps:
      - run:
          as: admin
          command:
            - bmclab
            - ironic
            - enroll
            - --state=${each.node.state}
            - ${each.node.name}
            - ${bmc.${each.node.bmc}.url}
            - ${bmc.${each.node.bmc}.username}
            - ${bmc.${each.node.bmc}.password}
          within: 3m
  - name: Ironic reboots this one for a step of its own, and then waits for an agent
    run:
      as: admin
      command:
        - bmclab
        - ironic
        - call
        - PUT
        - /v1/nodes/cleaning/states/provision
        - >-
          {"target": "clean", "clean_steps": [{"interface": "bios", "step": "apply_configuration",
          "args": {"settings": [{"name": "AdminPhone", "value": "112"}]}}]}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettingsSet
      metadata: {name: tune}
      spec:
        unmanagedServerSelector: {}
        biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - eventually: {objects: BIOSSettings, condition: {type: Ready, reason: WaitingForGate}, count: 10, within: 2m}

  - annotate: {object: UnmanagedServer/tenant, set: {metal.ironcore.dev/ironic-node: locked}}
  - name: an annotation that names another host's node is an error
    include: run-gate.yaml
    with: {args: tenant --ironic, status: 1, says: "it names node locked, but node tenant has"}
  - annotate: {object: UnmanagedServer/tenant, set: {metal.ironcore.dev/ironic-node: null}}
  - name: a tenant's node gets nothing without the flag
    include: run-gate.yaml
    with: {args: tenant --ironic, status: 1, says: node tenant serves a tenant}
  - never: {request: {bmc: tenant, op: Write}}
  - name: and with it one soft reboot
    include: run-gate.yaml
    with: {args: tenant --ironic --reboot-tenants, status: 0, says: put node tenant in maintenance}
  - holds: {bmc: tenant, match: &applied {power: On, bios: {ProcTurboMode: Disabled}}}
  - holds: {request: {bmc: tenant, op: Power}, count: 1}
  - holds: {request: {bmc: tenant, op: Power, from: ironic, body: {ResetType: GracefulRestart}}}
  - run: {as: admin, command: [bmclab, ironic, expect, tenant, maintenance=false, provision_state=active]}

  - name: several hosts, found by address, that were off stay off
    include: run-gate.yaml
    with: {args: -l rack=spare --ironic --max-in-progress 2, status: 0, says: restoring the power of node node-1 to Off}
  - holds: {bmc: spare, match: &appliedAndOff {power: Off, bios: {ProcTurboMode: Disabled}}}
  - holds: {request: {bmc: spare, op: Power}, count: 4}
  - each: {node: [node-0, node-1]}
    steps: [{run: {as: admin, command: [bmclab, ironic, expect, "${each.node}", maintenance=false, power_state=power off]}}]

  - name: two nodes at one BMC are an error
    include: run-gate.yaml
    with: {args: twins --ironic, status: 1, says: "several nodes of Ironic match it (castor, pollux)"}
  - never: {request: {bmc: twins, op: Write}}
  - annotate: {object: UnmanagedServer/twins, set: {metal.ironcore.dev/ironic-node: pollux}}
  - name: the annotation decides, and values that stay staged keep the maintenance
    include: run-gate.yaml
    with: {args: twins --ironic --no-reboot, status: 0, says: node pollux stays in maintenance}
  - run: {as: admin, command: [bmclab, ironic, expect, pollux, maintenance=true]}
  - run: {as: admin, command: [bmclab, ironic, expect, castor, maintenance=false]}
  - never: {request: {bmc: twins, op: Power}}
  - host: {bmc: twins, do: reboot}
  - eventually: {object: BIOSSettings/tune-unmanaged-twins, match: {status: {state: Applied}}}
  - include: run-gate.yaml
    with: {args: twins --ironic, status: 0, says: took node pollux out of maintenance}
  - never: {request: {bmc: twins, op: Power}}

  - run: {as: admin, command: [bmclab, ironic, expect, cleaning, provision_state=clean wait, reservation=]}
  - name: a node that cleans is waited for, and gets neither values nor a maintenance
    include: run-gate.yaml
    with: {args: cleaning --ironic --node-timeout 1s, status: 1, says: 'gave up after 1s of waiting for node cleaning, which is in the state "clean wait"'}
  - never: {request: {bmc: cleaning, from: prod, op: Write}}
  - run: {as: admin, command: [bmclab, ironic, expect, cleaning, maintenance=false]}

  - run: {as: admin, command: [bmclab, ironic, call, PUT, /v1/nodes/repair/maintenance, '{"reason": "new disk"}']}
  - name: someone else's maintenance is left as it is
    include: run-gate.yaml
    with: {args: repair --ironic, status: 1, says: "is in someone else's maintenance: new disk"}
  - never: {request: {bmc: repair, op: Write}}
  - run: {as: admin, command: [bmclab, ironic, expect, repair, maintenance=true, maintenance_reason=new disk]}

  - fault: {name: slow, request: {from: ironic, bmc: locked, op: Power}, hold: true}
  - run: {as: admin, command: [bmclab, ironic, call, PUT, /v1/nodes/locked/states/power, '{"target": "soft rebooting"}']}
  - name: a locked node is waited for
    include: start-gate.yaml
    with: {args: locked --ironic, says: "waiting for node locked, which is locked by"}
  - eventually: {request: {bmc: locked, op: Power}}
  - never: {request: {bmc: locked, op: WriteBIOS}}
  - clear: slow
  - eventually: {log: {from: background, contains: exit status 0.}, since: gate start, within: 3m}
  - holds: {bmc: locked, match: *applied}

  - fault: {name: no-power, request: {bmc: refusing, op: Power}, when: {body: {ResetType: "On"}}, status: 400}
  - name: a failed power-on is seen at once, and keeps the maintenance
    include: run-gate.yaml
    with: {args: refusing --ironic --hard, status: 1, says: '"rebooting" of node refusing failed: Failed to change power state'}
  - holds: {bmc: refusing, match: {power: Off, pendingBios: {ProcTurboMode: Disabled}}}
  - run: {as: admin, command: [bmclab, ironic, expect, refusing, maintenance=true]}
  - clear: no-power
  - name: the next run is misled neither by that error nor by Ironic's stale power state
    include: run-gate.yaml
    with: {args: refusing --ironic, status: 0, says: took node refusing out of maintenance}
  - holds: {bmc: refusing, match: *applied}
  - holds: {request: {bmc: refusing, op: Power}, since: gate run, count: 1}

  - instance: {name: prod, do: stop}
  - name: Ctrl-C, with no operator, closes the gate and gives the node back
    include: start-gate.yaml
    with: {args: interrupted --ironic, says: opened the gate}
  - run: {as: admin, command: [bmclab, ironic, expect, interrupted, maintenance=true]}
  - include: signal-gate.yaml
    with: {signal: INT, status: 1}
  - holds: {object: UnmanagedServer/interrupted, match: {metadata: {annotations: null}}}
  - run: {as: admin, command: [bmclab, ironic, expect, interrupted, maintenance=false]}
  - instance: {name: prod, do: start}

  - fault: {name: slow-start, request: {from: ironic, bmc: killed, op: Power}, hold: true}
  - name: after kill -9, the next run knows that the maintenance is ours and that the host was off
    include: start-gate.yaml
    with: {args: killed --ironic, says: booting node killed}
  - eventually: {request: {bmc: killed, op: Power}}
  - include: signal-gate.yaml
    with: {signal: KILL, status: 137}
  - clear: slow-start
  - run: {as: admin, command: [bmclab, ironic, expect, killed, maintenance=true, power_state=power on, reservation=]}
  - include: run-gate.yaml
    with: {args: killed interrupted --ironic --max-in-progress 2, status: 0, says: took node killed out of maintenance}
  - holds: {bmc: killed, match: *appliedAndOff}
  - holds: {request: {bmc: killed, op: Power}, count: 2}
  - holds: {bmc: interrupted, match: *applied}

  - name: no gate is left open, and no run unfinished
    holds:
      objects: UnmanagedServer
      all: true
      expr: "!has(object.metadata.annotations) || object.metadata.annotations.all(key, key.endsWith('/ironic-node'))"
