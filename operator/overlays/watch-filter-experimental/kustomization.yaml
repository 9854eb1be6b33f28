# The plainest overlay. It includes the CRDs, so deleting it deletes every instance's objects:
# prefer ../shard-experimental.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../config/default
namePrefix: experimental-
patches:
  - target: {kind: Deployment, name: controller-manager}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --watch-filter=experimental
