apiVersion: metal.ironcore.dev/v1alpha1
kind: BMCVersion
metadata:
  name: rack1-01
spec:
  bmcRef: {name: rack1-01}
  version: 7.00.00.00
  image:
    URI: https://images.example.com/idrac-7.00.00.00.exe
  serverMaintenancePolicy: OwnerApproval
