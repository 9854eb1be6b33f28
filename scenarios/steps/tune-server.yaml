# Makes the BIOSSettings ${with.bmc}, which change two values of that BMC's Server with one reboot.
- apply:
    apiVersion: metal.ironcore.dev/v1alpha1
    kind: BIOSSettings
    metadata: {name: "${with.bmc}", annotations: {metal.ironcore.dev/operation: allow-in-progress-delete}}
    spec:
      serverRef: {name: "${with.bmc}-system-0"}
      version: "2.1"
      serverMaintenancePolicy: Enforced
      settingsFlow: [{name: cpu, priority: 1, settings: {ProcTurboMode: Disabled, PxeRetryCount: "7"}}]
