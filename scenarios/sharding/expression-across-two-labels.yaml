apiVersion: bmclab/v1
kind: Scenario
name: expression-across-two-labels
description: An expression owns what has either of two labels. A BMC that loses its label is let go at once.
tags: [sharding]
requires: [reference-behaviour]

grace: 2s
instances:
  - name: prod
    expression: object.metadata.labels[?'zone'] == optional.of('west') || 'gpu' in object.metadata.labels
fleet:
  - {name: west, owner: prod, labels: {zone: west}}
  - {name: gpu, owner: prod, labels: {zone: east, gpu: h100}}
  - {name: east, enroll: none}

steps:
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: east, labels: {zone: west}}, stringData: {username: "${bmc.east.username}", password: "${bmc.east.password}"}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: east, labels: {zone: east}}
        spec: {access: {ip: "${bmc.east.ip}"}, protocol: {name: Redfish, port: "${bmc.east.port}"}, bmcSecretRef: {name: east}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - label: {object: BMC/gpu, set: {gpu: null}}
  - eventually: {request: {bmc: gpu, op: Logout, applied: true}}
  - eventually: {object: Server/gpu-system-0, condition: {type: Ready, reason: NotFound}}
  - holds: {bmc: gpu, match: {sessions: 0}, for: 2500ms}
  - never: {request: {bmc: east}}
