apiVersion: bmclab/v1
kind: Scenario
name: gate-command-with-firmware
description: kubectl metal gate takes a host through BMC firmware, a BIOS and settings for that, and leaves a flash alone when it gives up.
tags: [gate, rollouts]
requires: [reference-behaviour]

actors:
  - {name: admin}
  # It plays the host's owner for the reboot command.
  - name: background
    command:
      - sh
      - -c
      - |
        cd "$TMPDIR"
        until mv job started 2>/dev/null; do sleep 0.1; done
        eval "kubectl-metal gate $(cat started)"
        echo "exit status $?."
        exec sleep 600

instances: [{name: prod, args: [--resource-polling-interval=100ms]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", firmwareVersion: "1.0"}]

steps:
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCVersionSet
        metadata: {name: all}
        spec: {bmcSelector: {}, rollout: {maxInProgress: 1}, bmcVersionTemplate: {version: "1.1", image: {URI: "http://images.invalid/bmc-1.1.bin"}}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSVersionSet
        metadata: {name: all}
        spec:
          unmanagedServerSelector: {}
          rollout: {maxInProgress: 1}
          biosVersionTemplate: {version: "2.2", image: {URI: "http://images.invalid/bios-2.2.bin"}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: tune}
        spec: {unmanagedServerRef: {name: node}, version: "2.2", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - hardware: {bmc: node, do: holdUpdates}
  - name: a run gives up in the middle of an image
    include: run-gate.yaml
    with: {args: node --reboot-command false --update-timeout 1s, status: 1, says: BMCVersion/all-node is installing an image}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: "true"}}}}

  - name: rest
    include: start-gate.yaml
    with: {args: "node --reboot-command 'echo please reboot $1'", says: waiting for BMCVersion/all-node to install}
  - hardware: {bmc: node, do: releaseUpdates}
  - eventually: {log: {from: background, contains: "> please reboot node"}}
  - holds: {bmc: node, match: {firmwareVersion: "1.1", biosVersion: "2.1"}}
  - host: {bmc: node, do: reboot}
  - eventually: {log: {from: background, contains: "> please reboot node"}, count: 2}
  - host: {bmc: node, do: reboot}
  - eventually: {log: {from: background, contains: exit status 0.}}
  - holds: {bmc: node, match: {biosVersion: "2.2", bios: {ProcTurboMode: Disabled}}}
  - holds: {request: {op: Update}, count: 2}
  - holds: {object: UnmanagedServer/node, match: {metadata: {annotations: null}}}
  - eventually: {objects: BIOSVersionSet, condition: {type: Ready, status: True}, count: 1}
---
apiVersion: bmclab/v1
kind: Scenario
name: gate-command-takes-a-whole-bmc
description: kubectl metal gate refuses one of two hosts of a BMC whose firmware is to change, and takes both through one update.
tags: [gate]
requires: [reference-behaviour]

actors: [{name: admin}]
instances: [{name: prod, args: [--resource-polling-interval=100ms]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, systems: 2, power: On, firmwareVersion: "1.0"}]

steps:
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: UnmanagedServer
        metadata: {name: second}
        spec: {bmcRef: {name: node}, systemURI: /redfish/v1/Systems/2}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCVersion
        metadata: {name: new}
        spec: {bmcRef: {name: node}, version: "1.1", image: {URI: "http://images.invalid/bmc-1.1.bin"}}
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - include: run-gate.yaml
    with: {args: node --no-reboot, status: 1, says: restarts a BMC that also serves second}
  - never: {api: {from: admin, verb: [patch, update]}}
  - include: run-gate.yaml
    with: {args: node second --no-reboot --operator-timeout 10s, status: 0, says: "second: Applied"}
  - holds: {bmc: node, match: {firmwareVersion: "1.1"}}
  - holds: {request: {op: Update}, count: 1}
  - holds: {objects: UnmanagedServer, match: {metadata: {annotations: null}}, all: true}
