apiVersion: metal.ironcore.dev/v1alpha1
kind: BIOSVersionSet
metadata:
  name: rack2
spec:
  serverSelector:
    matchLabels: {rack: "2"}
  unmanagedServerSelector:
    matchLabels: {rack: "2"}
  rollout: {maxInProgress: 4, maxFailed: 1}
  biosVersionTemplate:
    version: 1.9.2
    image:
      URI: https://images.example.com/r650/bios-1.9.2.exe
    serverMaintenancePolicy: OwnerApproval
