apiVersion: metal.ironcore.dev/v1alpha1
kind: BMCSecret
metadata:
  name: rack1-01
stringData:
  username: admin
  password: change-me
