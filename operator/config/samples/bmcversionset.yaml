apiVersion: metal.ironcore.dev/v1alpha1
kind: BMCVersionSet
metadata:
  name: rack2
spec:
  bmcSelector:
    matchLabels: {rack: "2"}
  rollout: {maxInProgress: 2, maxFailed: 0}
  bmcVersionTemplate:
    version: 7.00.00.00
    image:
      URI: https://images.example.com/idrac-7.00.00.00.exe
    serverMaintenancePolicy: OwnerApproval
