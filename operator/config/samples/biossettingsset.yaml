apiVersion: metal.ironcore.dev/v1alpha1
kind: BIOSSettingsSet
metadata:
  name: rack1
spec:
  serverSelector:
    matchLabels: {rack: "1"}
  biosSettingsTemplate:
    version: 1.8.2
    serverMaintenancePolicy: OwnerApproval
    retryPolicy: {maxAttempts: 2}
    settingsFlow:
      - name: cpu
        priority: 1
        settings: {ProcTurboMode: Enabled}
