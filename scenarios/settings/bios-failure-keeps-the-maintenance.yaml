apiVersion: bmclab/v1
kind: Scenario
name: bios-failure-keeps-the-maintenance
description: Refused settings use up their retries and then hold the host, until someone asks for another attempt.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - include: ../steps/reserve-node.yaml
  - fault: {name: refuse, request: {op: WriteBIOS}, status: 400}
  - name: tune
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        serverRef: {name: node-system-0}
        version: "2.1"
        serverMaintenancePolicy: Enforced
        retryPolicy: {maxAttempts: 1}
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Failed, failedAttempts: 2}}}
  - holds: {request: {op: WriteBIOS}, count: 2, for: 3s}
  - holds: {object: Server/node-system-0, match: {status: {state: Maintenance}}}
  - clear: refuse
  - annotate: {object: BIOSSettings/tune, set: {metal.ironcore.dev/operation: retry-failed-state-resource}}
  - eventually: {object: BIOSSettings/tune, match: {metadata: {annotations: null}, status: {state: Applied}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}

  - name: deleting failed settings hands the host back
    fault: {name: again, request: {op: WriteBIOS}, status: 400}
  - patch:
      object: BIOSSettings/tune
      merge: {spec: {retryPolicy: null, settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Enabled}}]}}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Failed}}}
  - delete: {object: BIOSSettings/tune}
  - eventually: {object: BIOSSettings/tune, exists: false, within: 10s}
  - eventually: {objects: ServerMaintenance, count: 0}
