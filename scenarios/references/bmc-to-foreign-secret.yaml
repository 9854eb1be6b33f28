apiVersion: bmclab/v1
kind: Scenario
name: bmc-to-foreign-secret
description: A BMC cannot use another instance's BMCSecret, and connects once the secret is relabelled.
tags: [core, references]
requires: [ready-conditions]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet:
  - {name: rack, owner: prod, enroll: none}
  - {name: spare, owner: canary}

steps:
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSecret
        metadata: {name: borrowed, labels: {metal.ironcore.dev/watch-filter: experimental}}
        stringData: {username: "${bmc.rack.username}", password: "${bmc.rack.password}"}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: rack}
        spec:
          access: {ip: "${bmc.rack.ip}"}
          protocol: {name: Redfish, port: "${bmc.rack.port}"}
          bmcSecretRef: {name: borrowed}
  - holds: {object: BMCSecret/borrowed, exists: true}
  - eventually: &not-found
      object: BMC/rack
      condition: {type: Ready, status: False, reason: NotFound, message: BMCSecret "borrowed" not found}
  - holds: {<<: *not-found, for: 2s}
  - never: {request: {bmc: rack}}
  - name: heal
    label: {object: BMCSecret/borrowed, set: {metal.ironcore.dev/watch-filter: null}}
  - eventually: {object: BMC/rack, condition: {type: Ready, status: True}}
  - eventually: {object: Server/rack-system-0, match: {status: {state: Available}}}
  - never: {request: {from: canary, bmc: rack}}
