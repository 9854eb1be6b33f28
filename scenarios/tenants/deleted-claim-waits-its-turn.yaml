apiVersion: bmclab/v1
kind: Scenario
name: deleted-claim-waits-its-turn
description: A claim that is deleted takes no power from a maintenance or a parked host, and its Server is released afterwards.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: repaired, owner: prod}, {name: parked, owner: prod}]

steps:
  - apply:
      - &claim {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: a}, spec: {image: "os:1", power: On}}
      - {<<: *claim, metadata: {name: b}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Reserved}, count: 2}
  - patch: {object: Server/repaired-system-0, merge: {spec: {reclaimPolicy: Retain}}}
  - apply: &maintenance
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: repaired-system-0}, policy: Enforced, serverPower: On}
  - annotate: {object: Server/parked-system-0, set: {metal.ironcore.dev/operation: park}}
  - eventually: {object: Server/repaired-system-0, condition: {type: Ready, reason: InMaintenance}}
  - eventually: {object: Server/parked-system-0, condition: {type: Ready, reason: Parked}}
  - host: {bmc: parked, do: powerOn}
  - name: delete
    delete: {object: [ServerClaim/default/a, ServerClaim/default/b]}
  - eventually: {objects: ServerClaim, count: 0}
  - never: {request: {op: Write}, since: delete, for: 500ms}
  - holds: {objects: Server, match: {spec: {serverClaimRef: {}}}, count: 2}

  - name: a lost status ends no maintenance
    patch: {object: Server/repaired-system-0, merge: {status: null}}
  - label: {object: Server/repaired-system-0, set: {pass: another}}
  - eventually: {object: Server/repaired-system-0, condition: {type: Ready}}
  - holds: {object: Server/repaired-system-0, condition: {type: Ready, reason: InMaintenance}}
  - never: {request: {op: Write}, since: delete}
  - delete: {object: ServerMaintenance/default/repair}
  - annotate: {object: Server/parked-system-0, set: {metal.ironcore.dev/operation: unpark}}
  - eventually: {object: Server/parked-system-0, match: {status: {powerState: Off}}, condition: {type: Ready, reason: Available}}
  - eventually: &released {object: Server/repaired-system-0, match: {status: {powerState: Off}}, condition: {type: Ready, reason: Released}}

  - name: neither parking nor a maintenance frees a retained server
    annotate: {object: Server/repaired-system-0, set: {metal.ironcore.dev/operation: park}}
  - eventually: {objects: ServerMaintenance, count: 0}
  - apply: *maintenance
  - eventually: {object: Server/repaired-system-0, match: {status: {state: Maintenance, powerState: On}}}
  - annotate: {object: Server/repaired-system-0, set: {metal.ironcore.dev/operation: null}}
  - delete: {object: ServerMaintenance/default/repair}
  - eventually: *released
  - holds: {object: Server/repaired-system-0, match: {spec: {serverClaimRef: {}}}, since: delete}
