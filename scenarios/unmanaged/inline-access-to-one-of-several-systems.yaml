apiVersion: bmclab/v1
kind: Scenario
name: inline-access-to-one-of-several-systems
description: An UnmanagedServer with inline credentials must choose its system. Its gate opens for that one, while the other is managed.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet: [{name: node, enroll: none, systems: 2, biosVersion: "1"}]

steps:
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: node}, stringData: {username: "${bmc.node.username}", password: "${bmc.node.password}"}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: UnmanagedServer
        metadata: {name: second}
        spec: {bmc: {address: "${bmc.node.ip}", protocol: &redfish {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: node}}}
  - eventually: {object: UnmanagedServer/second, condition: {type: Ready, reason: UnknownSystem, message: has 2 systems}}
  - patch: {object: UnmanagedServer/second, merge: {spec: {systemURI: /redfish/v1/Systems/2}}}
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: node}
        spec: {access: {ip: "${bmc.node.ip}"}, protocol: *redfish, bmcSecretRef: {name: node}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BIOSSettings
        metadata: {name: tune}
        spec: {unmanagedServerRef: {name: second}, version: "1", settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]}
  - annotate: {object: UnmanagedServer/second, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually: {bmc: node, system: 1, match: {pendingBios: {ProcTurboMode: Disabled}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - never: {objects: Server, count: {min: 2}}
  - holds: {bmc: node, system: 0, match: {pendingBios: {ProcTurboMode: null}, sessions: 1}}
