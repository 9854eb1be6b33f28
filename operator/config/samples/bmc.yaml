apiVersion: metal.ironcore.dev/v1alpha1
kind: BMC
metadata:
  name: rack1-01
  labels:
    rack: "1" # its Servers get these too
spec:
  access:
    ip: 192.0.2.11
  protocol: {name: Redfish, scheme: https, port: 443}
  bmcSecretRef: {name: rack1-01}
