apiVersion: metal.ironcore.dev/v1alpha1
kind: Endpoint
metadata:
  name: rack1-02
spec:
  macAddress: "00:00:5e:00:53:02" # --mac-prefixes-file must know its prefix
  ip: 192.0.2.12
