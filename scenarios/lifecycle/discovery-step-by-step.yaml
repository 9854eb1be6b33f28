apiVersion: bmclab/v1
kind: Scenario
name: discovery-step-by-step
description: Discovery waits for the boot service, boots the host once, stores each state before it acts, and cleans up.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h, --power-polling-interval=1h]}]
fleet: [{name: node, owner: prod}]
faults:
  - {name: arming, request: {op: SetBoot}, hold: true}
  - {name: shutdown, request: {op: Power}, skip: 1, hold: true}

steps:
  - eventually: {request: {op: SetBoot}}
  - eventually:
      object: ServerBootConfiguration/default/node-system-0
      match:
        metadata:
          annotations: {metal.ironcore.dev/type: Internal, metal.ironcore.dev/is-default-os-image: "true"}
          ownerReferences: [{kind: Server, name: node-system-0, controller: true}]
        spec: {serverRef: {name: node-system-0}, image: "probe.invalid/os:lab", ignitionSecretRef: {name: node-system-0}}
      condition: {type: Ready, status: True, reason: Prepared}
  - holds: {object: Secret/default/node-system-0, match: {data: {format: ZmNvcw==}}}
  - holds: {object: Secret/default/node-system-0-ssh, expr: "['pem', 'pub', 'password'].all(key, object.data[key] != '')"}

  - patch: {object: ServerBootConfiguration/default/node-system-0, merge: {status: {state: Error}}}
  - eventually:
      object: ServerBootConfiguration/default/node-system-0
      condition: {type: Ready, status: False, reason: BootConfigurationFailed}
  - clear: arming
  - eventually:
      object: Server/node-system-0
      match: {status: {state: Discovery}}
      condition: {type: Ready, status: False, reason: WaitingForBootConfiguration}
  - name: another pass
    label: {object: Server/node-system-0, set: {pass: "2"}}
  - eventually: {request: {op: Read, path: /redfish/v1/Systems/1}, since: another pass}
  - never: {request: {op: Power}, for: 500ms}

  - patch: {object: ServerBootConfiguration/default/node-system-0, merge: {status: {state: Ready}}}
  - eventually: {request: {op: Power}, count: 2}
  - name: the state is stored while the host still runs
    holds: {object: Server/node-system-0, match: {status: {state: Available}}, condition: {type: Ready, status: False}}
  - clear: shutdown
  - eventually:
      object: Server/node-system-0
      match:
        metadata: {finalizers: [metal.ironcore.dev/server]}
        spec: {power: Off, bootConfigurationRef: null}
        status:
          powerState: Off
          networkInterfaces: [{name: eth0, carrierStatus: up}]
          conditions:
            - {type: PoweringOn, status: False, reason: PowerOnConfirmed}
            - {type: WaitingForPowerOff, status: False, reason: PowerOffConfirmed}
      condition: {type: Ready, status: True, reason: Available}
      expr: >-
        size(object.status.networkInterfaces[0].macAddress) == 17 &&
        object.status.conditions.exists(c, c.type == 'Ready' && c.observedGeneration == object.metadata.generation)
  - holds: {request: {op: SetBoot}, count: 1}
  - holds: {request: {op: Power}, count: 2}
  - name: no pass rewrote the key or the ignition
    never: {api: {verb: [patch, update], kind: Secret}}
  - eventually: {objects: ServerBootConfiguration, count: 0}
