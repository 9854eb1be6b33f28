---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: bmcsettingssets.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: BMCSettingsSet
    listKind: BMCSettingsSetList
    plural: bmcsettingssets
    singular: bmcsettingsset
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.fullyLabeledBMCs
      name: BMCs
      type: integer
    - jsonPath: .status.completedBMCSettings
      name: Applied
      type: integer
    - jsonPath: .status.failedBMCSettings
      name: Failed
      type: integer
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
        description: BMCSettingsSet gives each BMC that its selector matches a BMCSettings
          of its own.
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
            description: BMCSettingsSetSpec chooses BMCs and says what their settings
              are.
            properties:
              bmcSelector:
                description: BMCSelector chooses BMCs by label. Their settings are
                  named <set>-<bmc>.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              bmcSettingsTemplate:
                description: BMCSettingsTemplate is given to each child, once it is
                  not InProgress.
                properties:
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
                  settings:
                    additionalProperties:
                      type: string
                    description: |-
                      Settings maps the name of a manager attribute to its value, or "PATCH <uri>" or "POST <uri>" to a JSON body.
                      In a value, $(KEY) stands for a variable.
                    type: object
                  variables:
                    description: Variables are resolved in order, and a later one
                      can use an earlier one in its source.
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
                                  description: FieldPath is dotted, and may end in
                                    [key], as in metadata.labels[example.com/rack].
                                  type: string
                              required:
                              - fieldPath
                              type: object
                            objectFieldRef:
                              description: ObjectFieldRef reads a field of a BMC.
                              properties:
                                fieldPath:
                                  description: FieldPath is dotted, and may end in
                                    [key], as in metadata.labels[example.com/rack].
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
                    description: Version is the firmware version that the settings
                      are meant for. Nothing is written to another.
                    type: string
                required:
                - version
                type: object
              rollout:
                description: Rollout limits how many children are changed at once.
                  Without it, all are.
                properties:
                  maxFailed:
                    description: MaxFailed is how many children may be Failed. With
                      more, no further child starts. Without it, there is no limit.
                    format: int32
                    minimum: 0
                    type: integer
                  maxInProgress:
                    description: MaxInProgress is how many children may be started
                      and not finished at once. Without it, there is no limit.
                    format: int32
                    minimum: 1
                    type: integer
                  paused:
                    description: Paused starts no further child. Those that have started
                      go on.
                    type: boolean
                type: object
            required:
            - bmcSelector
            - bmcSettingsTemplate
            type: object
          status:
            description: BMCSettingsSetStatus counts the children.
            properties:
              availableBMCSettings:
                description: AvailableBMCSettings counts the children.
                format: int32
                type: integer
              completedBMCSettings:
                description: CompletedBMCSettings counts the children that are Applied
                  and Ready with the present template.
                format: int32
                type: integer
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
              failedBMCSettings:
                description: FailedBMCSettings counts the children that are Failed
                  with the present template.
                format: int32
                type: integer
              fullyLabeledBMCs:
                description: FullyLabeledBMCs counts the BMCs that the selector matches.
                format: int32
                type: integer
              inProgressBMCSettings:
                description: InProgressBMCSettings counts the children that are InProgress.
                format: int32
                type: integer
              pendingBMCSettings:
                description: PendingBMCSettings counts the children that are Pending,
                  or that no other count fits, such as one with an old template.
                format: int32
                type: integer
              rollout:
                description: Rollout is there while the spec has one.
                properties:
                  failed:
                    description: Failed names the children that count against maxFailed,
                      up to 100.
                    items:
                      type: string
                    type: array
                  inProgress:
                    description: |-
                      InProgress names the children that the set has started under maxInProgress, and that have not finished.
                      Each is stored here before its start.
                    items:
                      type: string
                    type: array
                  waiting:
                    description: 'Waiting counts the children that wait for their
                      turn: to be created, for the template or for a retry.'
                    format: int32
                    type: integer
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
