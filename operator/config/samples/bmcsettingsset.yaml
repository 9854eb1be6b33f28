apiVersion: metal.ironcore.dev/v1alpha1
kind: BMCSettingsSet
metadata:
  name: rack2
spec:
  bmcSelector:
    matchLabels: {rack: "2"}
  bmcSettingsTemplate:
    version: 7.00.00.00
    serverMaintenancePolicy: OwnerApproval
    variables:
      - key: NAME
        valueFrom:
          fieldRef: {fieldPath: spec.BMCRef.name}
    settings:
      NIC.1.DNSRacName: $(NAME)
