apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: metal-operator
  namespace: metal-operator-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: metal-operator
  podMetricsEndpoints:
    - port: metrics
      relabelings:
        # Each instance is a job, named after its Deployment. Its labels would not do:
        # an overlay with only a namePrefix has the same ones as the default instance.
        - sourceLabels: [__meta_kubernetes_pod_controller_name]
          regex: (.+)-[^-]+
          targetLabel: job
