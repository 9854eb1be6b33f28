# A fenced shard that can be deleted on its own. It needs ../../config/default or ../../config/cluster.
# For another shard, copy this folder and replace its name throughout.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../config/instance
  - ../../config/fence
namePrefix: experimental-
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/instance: experimental
patches:
  - target: {kind: Deployment, name: controller-manager}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --watch-filter=experimental
  # Stated apart from the flag, so that a mistake in one is caught by the other.
  - target: {kind: ValidatingAdmissionPolicy, name: fence}
    patch: |-
      - op: replace
        path: /spec/variables/0/expression
        value: "'experimental'"
# namePrefix and namespace do not reach into CEL, so the account's final name is copied there.
replacements:
  - source: {kind: ServiceAccount, fieldPath: metadata.namespace}
    targets:
      - select: {kind: ValidatingAdmissionPolicy}
        fieldPaths: [spec.matchConditions.0.expression]
        options: {delimiter: "'", index: 3}
  - source: {kind: ServiceAccount, fieldPath: metadata.name}
    targets:
      - select: {kind: ValidatingAdmissionPolicy}
        fieldPaths: [spec.matchConditions.0.expression]
        options: {delimiter: "'", index: 5}
