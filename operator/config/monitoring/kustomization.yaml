# Needs the Prometheus Operator's CRDs. Apply it once, for all instances.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - podmonitor.yaml
  - prometheusrule.yaml
