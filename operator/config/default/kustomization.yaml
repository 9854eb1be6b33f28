# The shared parts, and the instance that owns the unlabelled objects.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../cluster
  - ../instance
