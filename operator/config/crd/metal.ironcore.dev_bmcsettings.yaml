---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: bmcsettings.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: BMCSettings
    listKind: BMCSettingsList
    plural: bmcsettings
    singular: bmcsettings
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.BMCRef.name
      name: BMC
      type: string
    - jsonPath: .spec.version
      name: Version
      type: string
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.labels.metal\.ironcore\.dev/watch-filter
      name: Filter
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: BMCSettings holds the desired settings of a BMC itself.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: BMCSettingsSpec names a BMC and the settings it should have.
            properties:
              BMCRef:
                description: BMCRef names the BMC.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
                x-kubernetes-validations:
                - message: BMCRef is immutable
                  rule: self == oldSelf
              retryPolicy:
                description: RetryPolicy limits automatic retries after a failure.
                properties:
                  maxAttempts:
                    description: MaxAttempts is the number of retries.
                    format: int32
                    maximum: 10
                    minimum: 0
                    type: integer
                type: object
              serverMaintenancePolicy:
                description: 'ServerMaintenancePolicy is the policy of the maintenances
                  of the BMC''s Servers: OwnerApproval or Enforced.'
                type: string
              serverMaintenanceRefs:
                description: ServerMaintenanceRefs name maintenances of your own.
                  A Server that none of them is for gets one created.
                items:
                  description: ServerMaintenanceRefItem names one maintenance.
                  properties:
                    serverMaintenanceRef:
                      description: ServerMaintenanceRef names the maintenance.
                      properties:
                        name:
                          description: Name is the name of the object.
                          maxLength: 253
                          type: string
                        namespace:
                          description: Namespace is the namespace of the object.
                          maxLength: 63
                          type: string
                      required:
                      - name
                      - namespace
                      type: object
                  type: object
                type: array
              settings:
                additionalProperties:
                  type: string
                description: |-
                  Settings maps the name of a manager attribute to its value, or "PATCH <uri>" or "POST <uri>" to a JSON body.
                  In a value, $(KEY) stands for a variable.
                type: object
              variables:
                description: Variables are resolved in order, and a later one can
                  use an earlier one in its source.
                items:
                  description: Variable is a value that is read from an object.
                  properties:
                    key:
                      description: Key is the name in $(KEY).
                      maxLength: 63
                      minLength: 1
                      type: string
                    valueFrom:
                      description: ValueFrom says where the value is.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: ConfigMapKeyRef reads a key of a ConfigMap.
                          properties:
                            key:
                              description: Key is the key in its data.
                              type: string
                            name:
                              description: Name is the name of the object.
                              type: string
                            namespace:
                              description: Namespace is the namespace of the object.
                              type: string
                          required:
                          - key
                          - name
                          - namespace
                          type: object
                        fieldRef:
                          description: FieldRef reads a field of this BMCSettings.
                          properties:
                            fieldPath:
                              description: FieldPath is dotted, and may end in [key],
                                as in metadata.labels[example.com/rack].
                              type: string
                          required:
                          - fieldPath
                          type: object
                        objectFieldRef:
                          description: ObjectFieldRef reads a field of a BMC.
                          properties:
                            fieldPath:
                              description: FieldPath is dotted, and may end in [key],
                                as in metadata.labels[example.com/rack].
                              type: string
                            kind:
                              description: Kind is BMC.
                              enum:
                              - BMC
                              type: string
                            name:
                              description: Name is the name of the object.
                              type: string
                          required:
                          - fieldPath
                          - kind
                          - name
                          type: object
                        secretKeyRef:
                          description: SecretKeyRef reads a key of a Secret.
                          properties:
                            key:
                              description: Key is the key in its data.
                              type: string
                            name:
                              description: Name is the name of the object.
                              type: string
                            namespace:
                              description: Namespace is the namespace of the object.
                              type: string
                          required:
                          - key
                          - name
                          - namespace
                          type: object
                      type: object
                  required:
                  - key
                  - valueFrom
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - key
                x-kubernetes-list-type: map
              version:
                description: Version is the firmware version that the settings are
                  meant for. Nothing is written to another.
                type: string
            required:
            - BMCRef
            - version
            type: object
          status:
            description: BMCSettingsStatus says how far the settings have come.
            properties:
              awaitsRestartAfter:
                description: |-
                  AwaitsRestartAfter is set while values wait for a restart of the BMC. It is the BMC's lastResetTime
                  when they were written, or "never".
                type: string
              conditions:
                description: Conditions holds Ready, whose reason says what the object
                  is waiting for.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              failedAttempts:
                description: FailedAttempts counts the failures since the spec last
                  changed.
                format: int32
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              sent:
                description: Sent has a salted digest of each setting that was sent
                  and cannot be read back, so that it is sent once.
                items:
                  type: string
                type: array
              state:
                description: State is Pending, InProgress, Applied or Failed.
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.state
    - jsonPath: .spec.BMCRef.name
    served: true
    storage: true
    subresources:
      status: {}
