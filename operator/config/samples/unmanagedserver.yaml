apiVersion: metal.ironcore.dev/v1alpha1
kind: UnmanagedServer
metadata:
  name: rack2-01
spec:
  bmc: # or bmcRef, to a BMC with serverLifecycle: External
    address: 192.0.2.21
    protocol: {name: Redfish, scheme: https, port: 443}
    bmcSecretRef: {name: rack1-01}
