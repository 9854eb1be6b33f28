apiVersion: metal.ironcore.dev/v1alpha1
kind: Server
metadata:
  name: rack1-03 # a BMC object creates its Servers itself; this one has none
spec:
  systemUUID: 38947555-7742-3448-3784-823347823834
  bmc:
    address: 192.0.2.13
    protocol: {name: Redfish, scheme: https, port: 443}
    bmcSecretRef: {name: rack1-01}
  reclaimPolicy: Retain
  taints:
    - {key: example.com/gpu, effect: NoBind}
