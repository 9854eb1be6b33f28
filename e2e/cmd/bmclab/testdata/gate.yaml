apiVersion: bmclab/v1
kind: Scenario
name: gate-holds-the-bios-write
instances: [{name: prod}]
fleet:
  - {name: node, owner: prod, enroll: unmanaged, power: On, biosVersion: "2.1", bios: {ProcTurboMode: Enabled}}
steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BIOSSettings
      metadata: {name: tune}
      spec:
        unmanagedServerRef: {name: node}
        version: "2.1"
        settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
  - eventually: {object: BIOSSettings/tune, condition: {type: Ready, reason: WaitingForGate}}
  - never: {request: {bmc: node, op: WriteBIOS}, for: 2s}
  - annotate: {object: UnmanagedServer/node, set: {metal.ironcore.dev/maintenance-ready: "true"}}
  - eventually:
      object: UnmanagedServer/node
      match: {metadata: {annotations: {metal.ironcore.dev/maintenance-ready: null}}}
  - host: {bmc: node, do: reboot}          # the other system reboots it
  - eventually: {object: BIOSSettings/tune, match: {status: {state: Applied}}}
  - eventually: {bmc: node, match: {bios: {ProcTurboMode: Disabled}}}
  - holds: {request: {bmc: node, op: WriteBIOS}, count: 1}
