apiVersion: bmclab/v1
kind: Scenario
name: next-attempt-is-the-users-choice
description: A policy of no retries outranks the default budget. A restart that is owed outlasts edits. After a wrong image, another URI is enough for a new attempt.
tags: [firmware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--default-failed-auto-retry-count=3]}]
fleet: [{name: node, owner: prod, biosVersion: "2.1"}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSVersion
      metadata: {name: node}
      spec:
        serverRef: {name: node-system-0}
        version: "2.2"
        image: {URI: "https://images.invalid/corrupt-bios-2.2.bin"}
        serverMaintenancePolicy: Enforced
        retryPolicy: {maxAttempts: 0}
  - eventually: {object: BIOSVersion/node, match: {status: {failedAttempts: 1}}}
  - annotate: {object: BIOSVersion/node, set: {example.com/look: now}}
  - name: the failure stands
    holds: {object: BIOSVersion/node, match: {status: {state: Failed, failedAttempts: 1}}, for: 2s}

  - patch: {object: BIOSVersion/node, merge: {spec: {image: {URI: "https://images.invalid/bios-2.3.bin", secretRef: {name: missing}}}}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: NotFound}}
  - patch: {object: BIOSVersion/node, merge: {spec: {image: {secretRef: null}}}}
  - eventually: {object: BIOSVersion/node, condition: {type: Ready, reason: VersionMismatch}}
  - name: the BMC was restarted after the failed task
    holds: {request: {op: ResetManager}, count: 1}
  - patch: {object: BIOSVersion/node, merge: {spec: {image: {URI: "https://images.invalid/bios-2.2.bin"}}}}
  - name: the right image is sent
    eventually: {request: {op: Update}, count: 3, within: 10s}
  - eventually: {object: BIOSVersion/node, match: {status: {state: Completed}}}
