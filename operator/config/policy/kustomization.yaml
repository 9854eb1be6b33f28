apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namePrefix: metal-operator-
resources:
  - busy.yaml
  - in-progress.yaml
