apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-count-every-system
description: BMC settings wait for a Server that the cache lacks, also behind one that it has and a system that has none.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, firmwareVersion: "7", systems: 3}]

steps:
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/unmanaged-systems: "/redfish/v1/Systems/1,/redfish/v1/Systems/3"}}
  - instance: {name: prod, do: start}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: Available}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: mine}
      spec: {serverRef: {name: node-system-1}, serverPower: Off}
  - eventually: {object: ServerMaintenance/default/mine, match: {status: {state: InMaintenance}}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: Server}, hold: true}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/unmanaged-systems: /redfish/v1/Systems/1}}
  - eventually: {object: Server/node-system-2, exists: true}
  - name: tune
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: time}
      spec:
        BMCRef: {name: node}
        version: "7"
        serverMaintenanceRefs: [{serverMaintenanceRef: {namespace: default, name: mine}}]
        settings: {PATCH /redfish/v1/Managers/BMC/NetworkProtocol: '{"NTP": {"NTPServers": ["a"]}}'}
  - eventually: {request: {op: Read, path: /redfish/v1/Managers/BMC/NetworkProtocol}, count: {min: 3}}
  - never: {request: {op: WriteManager}, for: 500ms}
  - clear: stale
  - eventually: {object: BMCSettings/time, match: {status: {state: Applied}}}
  - holds: {api: {verb: create, kind: ServerMaintenance}, since: tune}
