apiVersion: bmclab/v1
kind: Scenario
name: namesakes-are-strangers
description: Claims, Secrets and maintenances of one name in two namespaces have nothing to do with each other.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: a, owner: prod}, {name: b, owner: prod}]

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - apply:
      - {apiVersion: v1, kind: Secret, metadata: {name: ignition}}
      - &claim
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web}
        spec: {image: "os:1", power: On, serverRef: &a {name: a-system-0}, ignitionSecretRef: &ignition {name: ignition}}
  - eventually: {object: Server/a-system-0, condition: {type: Ready, reason: Reserved}}
  - name: start
    apply: {<<: *claim, metadata: &theirs {name: web, namespace: kube-public}, spec: {image: "os:2", power: Off, serverRef: *a}}
  - eventually: {object: ServerClaim/kube-public/web, condition: {type: Ready}}
  - holds: {object: ServerClaim/kube-public/web, condition: {type: Ready, reason: WaitingForServer, message: is claimed}}
  - delete: {object: ServerClaim/kube-public/web}
  - eventually: {object: ServerClaim/kube-public/web, exists: false}
  - never: {object: Server/a-system-0, match: {metadata: {annotations: {}}}}

  - apply: {<<: *claim, metadata: *theirs, spec: {image: "os:2", power: Off, ignitionSecretRef: *ignition}}
  - eventually: {object: ServerClaim/kube-public/web, condition: {type: Ready}}
  - holds: {object: ServerClaim/kube-public/web, condition: {type: Ready, reason: NotFound}}
  - apply: {apiVersion: v1, kind: Secret, metadata: {name: ignition, namespace: kube-public}}
  - eventually: {object: Server/b-system-0, match: {spec: {serverClaimRef: *theirs}}, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: ServerBootConfiguration/kube-public/web, match: {spec: {image: "os:2"}}, condition: {type: Ready, reason: Prepared}}
  - never: {request: {op: Write}, since: start}
  - patch: {object: ServerClaim/kube-public/web, merge: {spec: {power: On}}}
  - eventually: {bmc: b, match: {power: On}}

  - name: the approval of the other claim admits nobody
    label: {object: ServerClaim/kube-public/web, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - apply: &maintenance
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair, namespace: kube-public}
      spec: {serverRef: *a, policy: OwnerApproval, serverPower: Off}
  - eventually: {object: ServerMaintenance/kube-public/repair, condition: {type: Ready}}
  - holds: &waiting {object: ServerMaintenance/kube-public/repair, condition: {type: Ready, reason: WaitingForApproval}}
  - apply: {<<: *maintenance, metadata: {name: repair}, spec: {serverRef: *a, policy: Enforced}}
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: InMaintenance}}}
  - holds: {<<: *waiting, for: 300ms}
  - delete: {object: ServerMaintenance/kube-public/repair}
  - eventually: {object: ServerMaintenance/kube-public/repair, exists: false}
  - holds: {object: Server/a-system-0, match: {spec: {serverMaintenanceRef: {namespace: default}}}}

  - delete: {object: ServerClaim/kube-public/web}
  - eventually: {object: Server/b-system-0, condition: {type: Ready, reason: Available}}
  - holds: {object: ServerBootConfiguration/default/web, match: {spec: {image: "os:1"}}, since: start}
  - never: {request: {bmc: a, op: Write}, since: start}
