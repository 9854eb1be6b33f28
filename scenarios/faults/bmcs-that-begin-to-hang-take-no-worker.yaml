apiVersion: bmclab/v1
kind: Scenario
name: bmcs-that-begin-to-hang-take-no-worker
description: Enrolled BMCs hang, more of them than any controller has workers, and the others are still served in every way.
tags: [faults]
requires: [reference-behaviour]

instances:
  - name: prod
    # No request times out, so a worker that waited for one would never come back.
    args: [--server-max-concurrent-reconciles=1, --bmc-max-concurrent-reconciles=1, --bmc-request-timeout=1h]
fleet:
  - {name: managed, count: 2, owner: prod}
  - {name: unmanaged, count: 2, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1"}
  - {name: spare, owner: prod}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 3}
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 3}
  - name: silence
    fault: {name: silence, request: {bmc: [managed, unmanaged]}, hold: true}
  - each: {bmc: [unmanaged-0, unmanaged-1]}
    steps:
      - apply:
          - apiVersion: metal.ironcore.dev/v1alpha1
            kind: BIOSSettings
            metadata: {name: "${each.bmc}"}
            spec: {unmanagedServerRef: {name: "${each.bmc}"}, version: "2.1"}
          - apiVersion: metal.ironcore.dev/v1alpha1
            kind: BMCUser
            metadata: {name: "${each.bmc}"}
            spec: {bmcRef: {name: "${each.bmc}"}, userName: monitor, roleID: ReadOnly}
  - name: each of them is asked, though none answers
    each: {bmc: [managed-0, managed-1, unmanaged-0, unmanaged-1]}
    steps:
      - eventually: {request: {bmc: "${each.bmc}", op: Read}, since: silence, within: 15s}

  - include: ../steps/tune-unmanaged-node.yaml
  - include: ../steps/pass-the-gate.yaml
  - holds: {object: BIOSSettings/tune, condition: {type: Ready, reason: RebootRequired}}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: node}
        spec: {bmcRef: {name: node}, userName: monitor, roleID: ReadOnly}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web}
        spec: {serverRef: {name: spare-system-0}, image: "os:1", power: On}
  - eventually: {bmc: node, match: {accounts: {monitor: {enabled: true}}}}
  - eventually: {bmc: spare, match: {power: On}}
  - hardware: {bmc: node, do: unplug}
  - eventually: {object: BMC/node, condition: {type: Ready, reason: ConnectionFailed}}

  - name: the passes that waited go on
    clear: silence
  - eventually: {objects: BIOSSettings, match: {status: {state: Applied}}, count: 2}
  - eventually: {bmc: unmanaged, match: {accounts: {monitor: {enabled: true}}}}
