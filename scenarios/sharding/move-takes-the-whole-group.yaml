apiVersion: bmclab/v1
kind: Scenario
name: move-takes-the-whole-group
description: A move is refused while a host is claimed. Afterwards it takes both hosts of the BMC, its account and its settings, with no write to the hardware.
tags: [sharding]
requires: [reference-behaviour]

grace: 2s
instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet: [{name: node, owner: prod, systems: 2, biosVersion: "1"}]

steps:
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: tune}
        spec: {serverRef: {name: node-system-1}, version: "1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Enabled}}]}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web}
        spec: {image: "os:1", power: On, serverRef: {name: node-system-1}}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: Reserved}}
  - refused: {move: {object: Server/node-system-0, to: canary}, message: Server/node-system-1 is busy}
  - delete: {object: ServerClaim/default/web}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, status: True}}

  - name: move
    move: {object: Server/node-system-0, to: canary}
  - eventually: {request: {from: prod, op: Logout, applied: true}}
  - name: handed over
    eventually: {request: {from: canary, path: /redfish/v1/Systems/*/Bios}}
  - never: {request: {from: prod}, since: handed over, for: 6500ms}
  - never: {request: {op: Write}, since: move}
  - holds: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - holds: {object: BMCUser/robot, condition: {type: Ready, status: True}}
  - holds: {objects: BMCSecret, selector: metal.ironcore.dev/watch-filter=experimental, count: 2}
