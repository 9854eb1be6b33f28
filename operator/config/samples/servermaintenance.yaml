apiVersion: metal.ironcore.dev/v1alpha1
kind: ServerMaintenance
metadata:
  name: replace-disk
  namespace: default
  annotations:
    metal.ironcore.dev/reason: A disk has failed
spec:
  serverRef: {name: rack1-03}
  policy: OwnerApproval
  serverPower: "Off"
  locatorLED: Blinking
