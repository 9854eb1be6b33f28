apiVersion: bmclab/v1
kind: Scenario
name: withdrawn-image-is-not-sent
description: Children that wait for their tenants take a corrected template, or go with their match. A target that another object keeps back is named.
tags: [rollouts]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - &host {name: a, owner: prod, firmwareVersion: "6.0", labels: {update: "yes"}}
  - {<<: *host, name: b}

steps:
  - each: {host: [a, b]}
    steps:
      - apply:
          apiVersion: metal.ironcore.dev/v1alpha1
          kind: ServerClaim
          metadata: {name: "${each.host}"}
          spec: {image: "os:1", power: On, serverRef: {name: "${each.host}-system-0"}}
  - eventually: {objects: Server, match: {status: {state: Reserved}}, count: 2}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCVersionSet
      metadata: {name: all}
      spec:
        bmcSelector: {matchLabels: {update: "yes"}}
        rollout: {maxInProgress: 2}
        bmcVersionTemplate: {version: "6.6", image: {URI: "https://images.invalid/bmc-6.6.bin"}, serverMaintenancePolicy: OwnerApproval}
  - eventually: {objects: BMCVersion, condition: {type: Ready, reason: WaitingForMaintenance}, count: 2}
  - patch: {object: BMCVersionSet/all, merge: {spec: {bmcVersionTemplate: {version: "7.0", image: {URI: "https://images.invalid/bmc-7.0.bin"}}}}}
  - label: {object: BMC/b, set: {update: null}}
  - eventually: {object: BMCVersion/all-a, match: {spec: {version: "7.0"}}, within: 10s}
  - eventually: {object: BMCVersion/all-b, exists: false}
  - label: {objects: ServerClaim, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - eventually: {object: BMCVersionSet/all, condition: {type: Ready, status: True, current: true}}
  - holds: {request: {op: Update}, count: 1}
  - holds: {bmc: a, match: {firmwareVersion: "7.0"}}

  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCVersion
      metadata: {name: canary}
      spec: {bmcRef: {name: b}, version: "6.0", image: {URI: "https://images.invalid/bmc-6.0.bin"}}
  - eventually: {object: BMCVersion/canary, match: {status: {state: Completed}}}
  - label: {object: BMC/b, set: {update: "yes"}}
  - eventually: {object: BMCVersionSet/all, condition: {type: Ready, reason: Conflict, message: canary}, within: 10s}
  - eventually: {settled: 500ms}
  - name: asked
    patch: {object: BMCVersion/canary, merge: {spec: {version: "7.0", image: {URI: "https://images.invalid/bmc-7.0.bin", secretRef: {name: missing}}}}}
  - eventually: {object: BMCVersion/canary, condition: {type: Ready, reason: NotFound}}
  - name: to ask for the set's version is not to have it
    never: {object: BMCVersionSet/all, condition: {type: Ready, status: True}, since: asked, for: 2s}
  - patch: {object: BMCVersion/canary, merge: {spec: {image: {secretRef: null}, serverMaintenancePolicy: Enforced}}}
  - eventually: {object: BMCVersionSet/all, condition: {type: Ready, status: True}}
