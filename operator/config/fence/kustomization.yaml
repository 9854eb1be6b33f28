# An overlay must fill in the watch filter and the account, as ../../overlays/shard-experimental does.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namePrefix: metal-operator-
resources:
  - fence.yaml
