apiVersion: metal.ironcore.dev/v1alpha1
kind: ServerClaim
metadata:
  name: web
  namespace: default
spec:
  image: example.com/os:1
  power: "On"
  serverSelector:
    matchLabels: {rack: "1"}
