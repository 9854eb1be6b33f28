apiVersion: bmclab/v1
kind: Scenario
name: lost-bmc-gets-no-settings
description: No account and no setting is written to a BMC that the instance has lost, although its cache still says otherwise.
tags: [api-server, sharding]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: account, owner: prod, enroll: unmanaged}
  - {name: manager, owner: prod, enroll: unmanaged, firmwareVersion: "7"}
  - {name: gated, owner: prod, enroll: unmanaged, biosVersion: "1"}
  - {name: managed, owner: prod, biosVersion: "1"}

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tag}
      spec: {BMCRef: {name: manager}, version: "7", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: Applied}}
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 3}
  - eventually: {object: Server/managed-system-0, condition: {type: Ready, reason: Available}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: &server {name: managed-system-0}, serverPower: On}
  - eventually: {object: Server/managed-system-0, match: {status: {powerState: On}}, condition: {type: Ready, reason: InMaintenance}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: BMC}, hold: true}
  - name: lose
    label: {object: [BMC/account, BMC/manager, BMC/gated, BMC/managed], set: {metal.ironcore.dev/watch-filter: elsewhere}}
  - patch: {object: BMCSettings/tag, merge: {spec: {settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "b"}'}}}}
  - annotate: {object: UnmanagedServer/gated, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: account}}
      - &bios
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: gated}
        spec:
          unmanagedServerRef: {name: gated}
          version: "1"
          settingsFlow: &flow [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
      - <<: *bios
        metadata: {name: managed}
        spec: {serverRef: *server, serverMaintenanceRef: {namespace: default, name: repair}, version: "1", settingsFlow: *flow}
  - name: each was about to get a write
    eventually: {api: {verb: get, object: BMC/account}, since: lose, count: {min: 2}}
  - eventually: {api: {verb: get, object: BMC/manager}, since: lose, count: {min: 2}}
  - eventually: {api: {verb: get, object: BMC/gated}, since: lose, count: {min: 2}}
  - eventually: {api: {verb: get, object: BMC/managed}, since: lose, count: {min: 2}}
  - never: {request: {op: Write}, since: lose, for: 300ms}
