apiVersion: bmclab/v1
kind: Scenario
name: secret-deleted-first-wedges-nothing
description: With the BMCSecret gone there is no way left to the hardware, so each deletion ends, and says what it leaves.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--event-url=http://192.0.2.1:10001, --event-port=0, --server-resync-interval=1h]}]
fleet:
  - {name: node, owner: prod, biosVersion: "2.1"}
  - {name: away, owner: prod, profile: ../settings/restarting-manager.profile.yaml, firmwareVersion: "7"}

steps:
  - {include: ../steps/add-user.yaml, with: {bmc: node, user: robot}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: LoginVerified}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - fault: {name: stuck, request: {bmc: node, op: Power}, when: {body: {ResetType: GracefulShutdown}}, status: 409}
  - fault: {name: deaf, request: {op: ResetManager}, status: 204}
  - {include: ../steps/tune-server.yaml, with: {bmc: node}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: slow, annotations: {metal.ironcore.dev/operation: allow-in-progress-delete}}
      spec: {BMCRef: {name: away}, version: "7", settings: {WebServer.1.Timeout: "600"}}
  - eventually: {object: BIOSSettings/node, condition: {type: Ready, reason: Rebooting}}
  - eventually: {object: BMC/away, condition: {type: Reset, status: True}}
  - annotate: {objects: Server, set: {metal.ironcore.dev/operation: allow-in-progress-delete}}

  - delete: {object: [BMCSecret/node, BMCSecret/away]}
  - eventually: {objects: BMC, condition: {type: Ready, reason: NotFound}, count: 2, within: 10s}
  - each: {object: [BMCUser/robot, BIOSSettings/node, BMCSettings/slow]}
    steps:
      - delete: {object: "${each.object}"}
      - eventually: {object: "${each.object}", exists: false, within: 10s}
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerMaintenance, metadata: {name: mine}, spec: {serverRef: {name: node-system-0}, policy: Enforced}}
  - eventually: {object: Server/node-system-0, match: {spec: {serverMaintenanceRef: {name: mine}}}}
  - each: {object: [Server/node-system-0, BMC/node]}
    steps:
      - delete: {object: "${each.object}"}
      - eventually: {object: "${each.object}", exists: false, within: 10s}
  - each: {kind: [BMCUser, BIOSSettings, BMCSettings, Server, BMC]}
    steps:
      - eventually: {objects: Event, match: {type: Warning, reason: LeftBehind, involvedObject: {kind: "${each.kind}"}}, any: true, within: 10s}
