# What all instances share. Deleting it deletes the CRDs, and every object with them.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - ../crd
  - ../policy
