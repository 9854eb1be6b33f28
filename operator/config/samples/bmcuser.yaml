apiVersion: metal.ironcore.dev/v1alpha1
kind: BMCUser
metadata:
  name: rack1-01-monitor
spec:
  bmcRef: {name: rack1-01}
  userName: monitor
  roleID: ReadOnly
  rotationPeriod: 720h
