apiVersion: metal.ironcore.dev/v1alpha1
kind: ServerBootConfiguration
metadata:
  name: rescue # claims, maintenances and discovery create their own
  namespace: default
spec:
  serverRef: {name: rack1-03}
  image: example.com/rescue:1
