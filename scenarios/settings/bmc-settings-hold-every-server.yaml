apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-hold-every-server
description: A BMC is written to only while each of its Servers is in maintenance, and only the settings' own maintenances are ended.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, firmwareVersion: "7", systems: 2}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: On, serverRef: {name: node-system-1}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: Reserved}}
  - name: tune
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tag}
      spec:
        BMCRef: {name: node}
        version: "7"
        serverMaintenancePolicy: OwnerApproval
        serverMaintenanceRefs: [{serverMaintenanceRef: {namespace: default, name: mine}}]
        settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "first"}'}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready}}
  - holds: {object: BMCSettings/tag, condition: {type: Ready, reason: NotFound, message: mine}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: mine}
      spec: {serverRef: {name: node-system-0}, serverPower: Off}
  - eventually:
      object: BMCSettings/tag
      expr: object.status.state == 'Applied' || object.status.conditions[0].message.contains('node-system-1')
  - never: {request: {op: WriteManager}}
  - holds: {object: BMCSettings/tag, match: {status: {state: InProgress}}, condition: {type: Ready, reason: WaitingForMaintenance}}
  - eventually: {objects: ServerMaintenance, match: {spec: {serverRef: {name: node-system-1}, serverPower: On}}, count: 1}
  - holds: {objects: ServerMaintenance, count: 2}

  - fault: {name: refuse, request: {op: WriteManager}, status: 400}
  - label: {object: ServerClaim/default/web, set: {metal.ironcore.dev/maintenance-approved: "true"}}
  - eventually: {object: BMCSettings/tag, match: {status: {state: Failed, failedAttempts: 1}}}
  - name: failed settings keep their maintenance
    never: {api: {verb: delete, kind: ServerMaintenance}, for: 500ms}
  - name: settings for another firmware do not
    patch: {object: BMCSettings/tag, merge: {spec: {version: "8"}}}
  - eventually: {object: BMCSettings/tag, match: {status: {state: Pending}}, condition: {type: Ready, reason: VersionUpdatePending}}
  - eventually: {objects: ServerMaintenance, count: {max: 1}}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: Reserved}}
  - never: &spared {api: {verb: delete, object: ServerMaintenance/default/mine}}
  - holds: {objects: ServerMaintenance, count: 1}
  - clear: refuse

  - name: a Server that is out of sight could get no maintenance
    label: {object: Server/node-system-1, set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: WaitingForBMC}, within: 10s}
  - patch: {object: BMCSettings/tag, merge: {spec: {version: "7"}}}
  - eventually: {object: BMCSettings/tag, expr: "object.status.observedGeneration >= 3"}
  - holds: {object: BMCSettings/tag, condition: {type: Ready, reason: WaitingForBMC}}
  - name: back
    label: {object: Server/node-system-1, set: {metal.ironcore.dev/watch-filter: null}}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/2}, since: back}
  - label: {object: BMC/node, set: {look: again}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: WaitingForMaintenance}}

  - delete: {object: BMCSettings/tag}
  - eventually: {object: BMCSettings/tag, exists: false}
  - holds: {api: {from: prod, verb: delete, kind: ServerMaintenance}, count: {min: 2}}
  - holds: {object: BMC/node, match: {spec: {bmcSettingsRef: null}}}
  - never: *spared
  - never: {request: {op: WriteManager, applied: true}}
  - never: {request: {op: Power, path: /redfish/v1/Systems/2/*}, since: tune}
