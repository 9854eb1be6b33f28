apiVersion: bmclab/v1
kind: Scenario
name: lost-replies-are-read-back
description: When the reply to each kind of write is lost, the operator finds out what happened and does not write twice.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, owner: prod, biosVersion: "2.1", firmwareVersion: "7"}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: lossy
    fault: {name: lossy, request: {op: [Power, SetBoot, WriteBIOS, WriteManager]}, loseReply: true}
  - fault: {name: account, request: {op: WriteAccount}, loseReply: true, times: 1}
  - include: ../steps/reserve-node.yaml
  - holds: {request: {op: [Power, SetBoot]}, since: lossy, count: 2}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: tune}
        spec:
          serverRef: {name: node-system-0}
          version: "2.1"
          serverMaintenancePolicy: Enforced
          settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: tag}
        spec:
          BMCRef: {name: node}
          version: "7"
          serverMaintenancePolicy: Enforced
          settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "web"}'}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}}
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - eventually: {object: BMCSettings/tag, match: {status: {state: Applied}}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: LoginVerified}}
  - holds: {request: {op: [WriteBIOS, WriteManager]}, count: 2}
  - holds: {request: {op: Power}, since: lossy, count: 3}
