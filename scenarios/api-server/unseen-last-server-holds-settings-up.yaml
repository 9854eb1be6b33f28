apiVersion: bmclab/v1
kind: Scenario
name: unseen-last-server-holds-settings-up
description: BMC settings wait for a Server that the cache lacks, although it comes after an unmanaged system and a Server that is ready.
tags: [api-server, settings]
requires: [reference-behaviour]

instances: [{name: prod, started: false}]
fleet: [{name: node, owner: prod, systems: 3, firmwareVersion: "7"}]

steps:
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/unmanaged-systems: "/redfish/v1/Systems/1,/redfish/v1/Systems/3"}}
  - instance: {name: prod, do: start}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: Available}}
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerMaintenance, metadata: {name: repair}, spec: {serverRef: {name: node-system-1}}}
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: InMaintenance}}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: Server}, hold: true}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/unmanaged-systems: /redfish/v1/Systems/1}}
  - eventually: {object: Server/node-system-2, exists: true}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tag}
      spec:
        BMCRef: {name: node}
        version: "7"
        serverMaintenanceRefs: [{serverMaintenanceRef: {namespace: default, name: repair}}]
        settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}
  - never: {request: {op: WriteManager}, for: 3s}
  - eventually: {api: {verb: get, object: Server/node-system-2}, count: {min: 3}}
  - never: {request: {op: WriteManager}}
  - clear: stale
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, reason: Applied}}
