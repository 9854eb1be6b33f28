# In the step named claim, makes one for each of the instances prod, canary and edge. Each must get a server of its own shard.
- eventually: {objects: Server, match: {status: {state: Available, powerState: Off}}, count: 6}
# No claim names a server, so only its scope keeps it from the others'.
- name: claim
  apply:
    - &claim
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: prod}
      spec: {image: "os:1", power: On}
    - <<: *claim
      metadata: {name: canary, labels: {metal.ironcore.dev/watch-filter: experimental}}
    - <<: *claim
      metadata: {name: edge, labels: {metal.ironcore.dev/watch-filter: edge}}
- eventually: {objects: ServerClaim, match: {status: {phase: Bound}}, count: 3}
- holds: {object: ServerClaim/default/prod, expr: "object.spec.serverRef.name.startsWith('rack-')"}
- holds: {object: ServerClaim/default/canary, expr: "object.spec.serverRef.name.startsWith('spare-')"}
- holds: {object: ServerClaim/default/edge, expr: "object.spec.serverRef.name.startsWith('far-')"}
- eventually: {objects: Server, match: {status: {state: Reserved, powerState: On}}, count: 3}
