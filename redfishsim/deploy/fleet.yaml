apiVersion: v1
kind: Service
metadata:
  name: redfishsim
spec:
  clusterIP: None
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: redfishsim
spec:
  serviceName: redfishsim
  replicas: 3
  podManagementPolicy: Parallel
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: redfishsim
      containers:
        - name: redfishsim
          image: localhost/redfishsim:dev
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --count=100
            - --listen=0.0.0.0:8000
            # Each pod has serial numbers, UUIDs and MACs of its own, and keeps them across restarts.
            - --seed=$(POD_INDEX)
            - --cert-host=$(POD_IP),$(POD_NAME).redfishsim,$(POD_NAME).redfishsim.$(POD_NAMESPACE).svc
          env:
            - {name: POD_INDEX, valueFrom: {fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}}}
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
          # It asks the control API, because a probe of a BMC would show in the journal.
          readinessProbe:
            exec:
              command: [/redfishsim, fault, list]
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 64Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
