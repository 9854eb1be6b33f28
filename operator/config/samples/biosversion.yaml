apiVersion: metal.ironcore.dev/v1alpha1
kind: BIOSVersion
metadata:
  name: rack1-01
spec:
  serverRef: {name: rack1-01-system-0}
  version: 1.9.2
  image:
    URI: https://images.example.com/r650/bios-1.9.2.exe
    transferProtocol: HTTPS
    secretRef: {namespace: metal-operator-system, name: image-login}
  serverMaintenancePolicy: OwnerApproval
