# Makes the BIOSSettings tune, which needs a reboot of the unmanaged host node.
- apply:
    apiVersion: metal.ironcore.dev/v1alpha1
    kind: BIOSSettings
    metadata: {name: tune}
    spec:
      unmanagedServerRef: {name: node}
      version: "2.1"
      settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled}}]
