apiVersion: bmclab/v1
kind: Scenario
name: settled-objects-are-left-alone
description: Once settings, a set and an account are as they should be, a resync writes nothing to the BMC or the API server.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet: [{name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", firmwareVersion: "7"}]

steps:
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettingsSet
        metadata: {name: tune}
        spec:
          unmanagedServerSelector: {}
          biosSettingsTemplate: {version: "2.1", settingsFlow: [{name: contact, priority: 1, settings: {AdminPhone: "112"}}]}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: tag}
        spec: {BMCRef: {name: node}, version: "7", settings: {PATCH /redfish/v1/Managers/BMC: '{"ServiceIdentification": "a"}'}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}}
  - eventually: {object: BIOSSettingsSet/tune, match: {status: {completedBIOSSettings: 1}}, condition: {type: Ready, status: True}}
  - eventually: {object: UnmanagedServer/node, match: {metadata: {annotations: null}}, condition: {type: Ready, status: True}}
  - eventually: {object: BMCSettings/tag, condition: {type: Ready, status: True}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, status: True}}
  - eventually: {object: BMC/node, expr: "object.status.conditions[0].observedGeneration == object.metadata.generation"}
  - name: settled
    never:
      api:
        verb: [create, update, patch, delete]
        kind: [BIOSSettingsSet, BIOSSettings, BMCSettings, BMCUser, BMCSecret, BMC, UnmanagedServer]
        status: [200, 201]
      since: settled
      for: 2s
  - never: {request: {op: Write}, since: settled}
