---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: biosversionsets.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: BIOSVersionSet
    listKind: BIOSVersionSetList
    plural: biosversionsets
    shortNames:
    - biosvs
    singular: biosversionset
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.fullyLabeledServers
      name: Hosts
      type: integer
    - jsonPath: .status.completedBIOSVersion
      name: Completed
      type: integer
    - jsonPath: .status.failedBIOSVersion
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
        description: BIOSVersionSet gives each host that its selectors match a BIOSVersion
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
            description: BIOSVersionSetSpec chooses hosts and says which BIOS they
              run.
            properties:
              biosVersionTemplate:
                description: BIOSVersionTemplate is given to each child, once it is
                  not InProgress.
                properties:
                  image:
                    description: Image is the file that the BMC fetches.
                    properties:
                      URI:
                        description: URI is the address of the image, as the BMC reaches
                          it.
                        type: string
                      secretRef:
                        description: SecretRef names a Secret with the keys username
                          and password, which the BMC needs to fetch the image.
                        properties:
                          name:
                            description: Name is the name of the Secret.
                            type: string
                          namespace:
                            description: Namespace is its namespace, by default the
                              operator's own.
                            type: string
                        type: object
                      transferProtocol:
                        description: TransferProtocol is Redfish's name for the protocol,
                          such as HTTPS. Some BMCs need it although the URI has a
                          scheme.
                        type: string
                    required:
                    - URI
                    type: object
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
                    description: 'ServerMaintenancePolicy is the policy of a Server''s
                      maintenance: OwnerApproval or Enforced.'
                    type: string
                  updatePolicy:
                    description: UpdatePolicy is Force to have the BMC install an
                      image that it would refuse, such as an older one.
                    type: string
                  version:
                    description: Version is the version as the BMC reports it once
                      the image is installed. Any other is replaced, a later one too.
                    type: string
                required:
                - image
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
              serverSelector:
                description: ServerSelector chooses Servers by label. Their children
                  are named <set>-<server>.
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
              unmanagedServerSelector:
                description: UnmanagedServerSelector chooses UnmanagedServers by label.
                  Their children are named <set>-unmanaged-<name>.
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
            type: object
            x-kubernetes-validations:
            - message: serverSelector or unmanagedServerSelector is required
              rule: has(self.serverSelector) || has(self.unmanagedServerSelector)
          status:
            description: BIOSVersionSetStatus counts the children.
            properties:
              availableBIOSVersion:
                description: AvailableBIOSVersion counts the children.
                format: int32
                type: integer
              completedBIOSVersion:
                description: CompletedBIOSVersion counts the children that are Completed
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
              failedBIOSVersion:
                description: FailedBIOSVersion counts the children that are Failed
                  with the present template.
                format: int32
                type: integer
              fullyLabeledServers:
                description: FullyLabeledServers counts the hosts that the selectors
                  match.
                format: int32
                type: integer
              inProgressBIOSVersion:
                description: InProgressBIOSVersion counts the children that are InProgress.
                format: int32
                type: integer
              pendingBIOSVersion:
                description: PendingBIOSVersion counts the children that are Pending,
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
