apiVersion: bmclab/v1
kind: Scenario
name: every-wait-has-a-deadline
description: A task that never ends, a host that never comes on, a BMC that falls silent and a wrong image each end as Failed, with the reason.
tags: [firmware, faults]
requires: [reference-behaviour]

# The first has time to spare, so that each host gets as far as it can, however slow the lab is.
instances:
  - {name: prod}
  - {name: hasty, started: false, args: [--firmware-timeout=500ms]}
fleet:
  - {name: endless, owner: prod, biosVersion: "2.1"}
  - {name: dead, owner: prod, biosVersion: "2.1"}
  - {name: stuck, owner: prod, biosVersion: "2.1"}
  - {name: silent, owner: prod, biosVersion: "2.1"}
  - {name: wrong, owner: prod, biosVersion: "2.1"}
  - {name: same, owner: prod, biosVersion: "2.1"}

steps:
  - eventually: {objects: Server, match: {status: {state: Available, powerState: Off}}, count: 6}
  - hardware: {bmc: [endless, silent], do: holdUpdates}
  - fault: {name: dead, request: {bmc: dead, op: Power}, status: 204}
  - fault: {name: stuck, request: {bmc: stuck, op: Power}, when: {body: {ResetType: GracefulShutdown}}, status: 204}
  - each: {bmc: [endless, dead, stuck, silent]}
    steps:
      - {include: ../steps/update-bios.yaml, with: {bmc: "${each.bmc}"}}
  - each: {case: [{bmc: wrong, holds: "2.3"}, {bmc: same, holds: "2.1"}]}
    steps:
      - apply:
          apiVersion: metal.ironcore.dev/v1alpha1
          kind: BIOSVersion
          metadata: {name: "${each.case.bmc}"}
          spec:
            serverRef: {name: "${each.case.bmc}-system-0"}
            version: "2.2"
            image: {URI: "https://images.invalid/bios-${each.case.holds}.bin"}
            serverMaintenancePolicy: Enforced
            retryPolicy: {maxAttempts: 3}
  - eventually: {object: BIOSVersion/silent, match: {status: {flash: {phase: Running}}}}
  - hardware: {bmc: silent, do: unplug}
  - each:
      case:
        - {bmc: endless, reason: Flashing}
        - {bmc: dead, reason: WaitingForPowerOn}
        - {bmc: stuck, reason: Rebooting}
        - {bmc: wrong, reason: VersionMismatch}
        - {bmc: same, reason: Verifying}
    steps:
      - eventually: {object: "BIOSVersion/${each.case.bmc}", condition: {type: Ready, reason: "${each.case.reason}"}, within: 15s}
  - instance: {name: prod, do: stop}
  - instance: {name: hasty, do: start}

  - eventually: {objects: BIOSVersion, match: {status: {state: Failed}}, all: true, within: 10s}
  - holds: {object: BIOSVersion/endless, condition: {type: Ready, reason: UpgradeTimedOut, message: the task did not end}}
  - holds: {object: BIOSVersion/dead, condition: {type: Ready, reason: UpgradeTimedOut, message: the host must be on}}
  - holds: {object: BIOSVersion/stuck, condition: {type: Ready, reason: UpgradeTimedOut, message: no reboot}}
  - holds: {object: BIOSVersion/silent, condition: {type: Ready, reason: UpgradeTimedOut, message: was not read back}}
  - holds: {object: BIOSVersion/wrong, condition: {type: Ready, reason: VersionMismatch, message: '"2.3"'}}
  - holds: {object: BIOSVersion/same, condition: {type: Ready, reason: VersionMismatch, message: '"2.1"'}}
  - holds: {request: {op: Update}, count: 5}
  - eventually: {objects: BMC, match: {metadata: {annotations: {metal.ironcore.dev/flashing: null}}}, all: true, within: 10s}
