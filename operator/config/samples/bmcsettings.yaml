apiVersion: metal.ironcore.dev/v1alpha1
kind: BMCSettings
metadata:
  name: rack1-01
spec:
  BMCRef: {name: rack1-01}
  version: 6.00.30.00
  serverMaintenancePolicy: OwnerApproval
  variables:
    - key: RACK
      valueFrom:
        objectFieldRef: {kind: BMC, name: rack1-01, fieldPath: "metadata.labels[rack]"}
  settings:
    NTPConfigGroup.1.NTP1: ntp$(RACK).example.com
    PATCH /redfish/v1/Managers/iDRAC.Embedded.1/NetworkProtocol: '{"IPMI": {"ProtocolEnabled": false}}'
