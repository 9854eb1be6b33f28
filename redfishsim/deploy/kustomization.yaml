# A fleet spread over the pods of a StatefulSet. Scale it with `replicas`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: redfishsim
resources:
  - fleet.yaml
