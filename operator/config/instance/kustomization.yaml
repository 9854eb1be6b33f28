# One instance, without the CRDs and the namespace: the base for a shard.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: metal-operator-system
namePrefix: metal-operator-
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: metal-operator
      app.kubernetes.io/instance: default
resources:
  - ../rbac
  - deployment.yaml
