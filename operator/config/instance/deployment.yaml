apiVersion: apps/v1
kind: Deployment
metadata:
  name: controller-manager
spec:
  replicas: 1
  selector:
    matchLabels:
      control-plane: controller-manager
  template:
    metadata:
      labels:
        control-plane: controller-manager
    spec:
      serviceAccountName: controller-manager
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: manager
          image: localhost/metal-operator:dev
          imagePullPolicy: IfNotPresent
          args:
            - --leader-elect
            - --manager-namespace=$(POD_NAMESPACE)
            - --protocol=https
            - --metrics-bind-address=:8080
            - --metrics-secure=false
            # Placeholders: append the flags again, with the images that your hosts boot.
            - --probe-image=probe.invalid/probe:unset
            - --probe-os-image=probe.invalid/os:unset
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            # Not a Service: namePrefix leaves selectors alone, so it could send a host to another instance.
            - name: REGISTRY_ADDRESS
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: SSL_CERT_DIR
              value: /etc/bmc-authorities
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
            - {name: registry, containerPort: 10000}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            initialDelaySeconds: 15
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: bmc-authorities, mountPath: /etc/bmc-authorities, readOnly: true}
      volumes:
        - name: bmc-authorities
          configMap: {name: bmc-authorities, optional: true}
