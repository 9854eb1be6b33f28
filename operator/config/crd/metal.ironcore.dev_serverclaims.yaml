---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: serverclaims.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: ServerClaim
    listKind: ServerClaimList
    plural: serverclaims
    shortNames:
    - scl
    singular: serverclaim
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.serverRef.name
      name: Server
      type: string
    - jsonPath: .spec.image
      name: Image
      type: string
    - jsonPath: .status.phase
      name: Phase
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
        description: ServerClaim asks for a Server, and says what it should boot.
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
            description: 'ServerClaimSpec chooses a Server: one that satisfies both
              serverRef and serverSelector, where they are set.'
            properties:
              ignitionSecretRef:
                description: IgnitionSecretRef names a Secret with the ignition, in
                  the claim's namespace.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
              image:
                description: Image is what the server boots.
                type: string
              power:
                description: 'Power is the desired power state: On or Off.'
                type: string
              serverRef:
                description: ServerRef names the Server. The operator fills it in
                  on binding.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
                x-kubernetes-validations:
                - message: serverRef is immutable
                  rule: self == oldSelf
              serverSelector:
                description: ServerSelector chooses among Servers by label.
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
                x-kubernetes-validations:
                - message: serverSelector is immutable
                  rule: self == oldSelf
              tolerations:
                description: Tolerations let the claim bind a tainted Server.
                items:
                  description: Toleration accepts a taint.
                  properties:
                    effect:
                      description: Effect is the taint's effect. If empty, any matches.
                      enum:
                      - NoBind
                      - Evict
                      type: string
                    key:
                      description: Key is the taint's key.
                      type: string
                    operator:
                      description: Operator is Equal (the default) to compare values,
                        or Exists to accept any.
                      enum:
                      - Equal
                      - Exists
                      type: string
                    value:
                      description: Value is the taint's value.
                      type: string
                  required:
                  - key
                  type: object
                type: array
              userDataRef:
                description: UserDataRef names a Secret with user data, in the claim's
                  namespace.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
            required:
            - image
            - power
            type: object
            x-kubernetes-validations:
            - message: serverRef cannot be removed once set
              rule: '!has(oldSelf.serverRef) || has(self.serverRef)'
            - message: serverSelector cannot be removed once set
              rule: '!has(oldSelf.serverSelector) || has(self.serverSelector)'
          status:
            description: ServerClaimStatus says how far a claim has come.
            properties:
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
              phase:
                description: Phase is Unbound or Bound.
                type: string
              systemUUID:
                description: SystemUUID is the UUID of the host that the claim holds.
                  It keeps that host even while its Server is missing.
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.phase
    - jsonPath: .spec.serverRef.name
    served: true
    storage: true
    subresources:
      status: {}
