apiVersion: bmclab/v1
kind: Scenario
name: server-to-foreign-bmc
description: A Server that names another instance's BMC gives its own instance no way to that BMC.
tags: [core, references]
requires: [ready-conditions]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet:
  - {name: rack, owner: prod}
  - {name: spare, owner: canary, enroll: none}

steps:
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSecret
        metadata: {name: spare, labels: {metal.ironcore.dev/watch-filter: experimental}}
        stringData: {username: "${bmc.spare.username}", password: "${bmc.spare.password}"}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: spare, labels: {metal.ironcore.dev/watch-filter: experimental}}
        spec:
          access: {ip: "${bmc.spare.ip}"}
          protocol: {name: Redfish, port: "${bmc.spare.port}"}
          bmcSecretRef: {name: spare}
          serverLifecycle: External     # so that the Server below is the only one
  - eventually: {object: BMC/spare, condition: {type: Ready, reason: Connected}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: Server
      metadata: {name: stray}
      spec: {systemUUID: "${bmc.spare.uuid}", bmcRef: {name: spare}}
  - eventually: &not-found
      object: Server/stray
      condition: {type: Ready, status: False, reason: NotFound, message: BMC "spare" not found}
  - holds: {<<: *not-found, for: 2s}
  - never: {request: {bmc: spare, op: Write}}
  - name: heal
    label: {object: Server/stray, set: {metal.ironcore.dev/watch-filter: experimental}}
  - eventually: {object: Server/stray, match: {status: {state: Available}}}
  - never: {request: {from: prod, bmc: spare}}
