apiVersion: bmclab/v1
kind: Scenario
name: caches-hold-only-their-scope
description: No foreign secret reaches an instance, by a list, a watch or a reference that names it.
tags: [sharding]
requires: [reference-behaviour]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: rack, owner: prod}, {name: spare, owner: canary}]

steps:
  - eventually: {objects: Server, match: {status: {state: Available}}, count: 2}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: rack}, bmcSecretRef: {name: spare}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: sly}
        spec: {access: {ip: "${bmc.spare.ip}"}, protocol: {name: Redfish, port: "${bmc.spare.port}"}, bmcSecretRef: {name: spare}}
      - {apiVersion: v1, kind: Secret, metadata: {name: ignition, labels: {metal.ironcore.dev/watch-filter: experimental}}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web}
        spec: {image: "os:1", power: On, ignitionSecretRef: {name: ignition}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: NotFound}}
  - eventually: {object: BMC/sly, condition: {type: Ready, reason: NotFound}}
  - eventually: {object: ServerClaim/default/web, condition: {type: Ready, reason: NotFound}}
  - never: {api: {kind: [BMCSecret, Secret], foreign: true}}
  - never: {api: {verb: [list, watch], kind: [BMCSecret, Secret, BMC, Server, ServerClaim], selector: ""}}
  - holds: {api: {from: prod, verb: watch, kind: BMCSecret, selector: "!metal.ironcore.dev/watch-filter"}}
  - holds: {api: {from: canary, verb: watch, kind: BMCSecret, selector: metal.ironcore.dev/watch-filter=experimental}}
