apiVersion: bmclab/v1
kind: Scenario
name: takes-over-from-metal-operator
description: Started on what metal-operator v0.7 leaves behind, it writes nothing to the hardware, and honours the old finalizers.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, started: false}]
fleet:
  - {name: busy, owner: prod, power: On, biosVersion: "1"}
  - {name: idle, owner: prod}

steps:
  - patch: {object: BMC/busy, merge: {metadata: {finalizers: [metal.ironcore.dev/bmc]}, status: {state: Enabled}}}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: Server
        metadata: {name: busy-system-0, finalizers: [metal.ironcore.dev/server]}
        spec:
          systemUUID: ${bmc.busy.uuid}
          systemURI: /redfish/v1/Systems/1
          bmcRef: {name: busy}
          power: On
          serverClaimRef: {namespace: default, name: web}
          bootConfigurationRef: {namespace: default, name: web}
          biosSettingsRef: {name: tune}
        status:
          state: Reserved
          powerState: On
          conditions: [{type: PoweringOn, status: True, reason: ServerPowerOn, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: Server
        metadata: {name: idle-system-0, finalizers: [metal.ironcore.dev/server]}
        spec: {systemUUID: "${bmc.idle.uuid}", systemURI: /redfish/v1/Systems/1, bmcRef: {name: idle}, power: Off}
        status: {state: Available, powerState: Off}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: web, finalizers: [metal.ironcore.dev/serverclaim]}
        spec: {image: "os:1", power: On, serverRef: {name: busy-system-0}}
        status: {phase: Bound}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: tune, finalizers: [metal.ironcore.dev/biossettings]}
        spec: {serverRef: {name: busy-system-0}, version: "1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Enabled}}]}
        status: {state: Applied}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: Endpoint
        metadata: {name: switch, finalizers: [metal.ironcore.dev/endpoint]}
        spec: {macAddress: "00:00:5e:00:53:01", ip: 192.0.2.1}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettingsSet
        metadata: {name: none, finalizers: [metal.ironcore.dev/biossettingsset]}
        spec: {serverSelector: {matchLabels: {rack: none}}, biosSettingsTemplate: {version: "1"}}
  - name: start
    instance: {name: prod, do: start}
  - eventually: {objects: Server, condition: {type: Ready, status: True}, count: 2}
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: Applied}}
  - never: {request: {op: Write}, for: 2500ms}
  - holds: {object: Server/busy-system-0, match: {status: {state: Reserved}}, since: start}
  - holds: {object: Server/idle-system-0, match: {status: {state: Available}}, since: start}
  - holds: {object: ServerClaim/default/web, match: {status: {phase: Bound}}, since: start}

  - delete: {object: [ServerClaim/default/web, Endpoint/switch, BIOSSettingsSet/none]}
  - eventually: {object: Server/busy-system-0, condition: {type: Ready, reason: Available}}
  - eventually: {objects: Endpoint, count: 0}
  - eventually: {objects: BIOSSettingsSet, count: 0}
  - name: a Server takes its settings along
    delete: {object: [Server/busy-system-0, BMC/busy]}
  - eventually: {objects: BIOSSettings, count: 0}
  - eventually: {object: BMC/busy, exists: false}
