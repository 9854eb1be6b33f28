apiVersion: v1
kind: Namespace
metadata:
  name: metal-operator-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
