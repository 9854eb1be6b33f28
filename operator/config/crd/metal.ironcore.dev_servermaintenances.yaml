---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: servermaintenances.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: ServerMaintenance
    listKind: ServerMaintenanceList
    plural: servermaintenances
    shortNames:
    - sm
    singular: servermaintenance
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.serverRef.name
      name: Server
      type: string
    - jsonPath: .spec.policy
      name: Policy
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
    - jsonPath: .metadata.annotations.metal\.ironcore\.dev/reason
      name: Purpose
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
        description: ServerMaintenance asks to take a Server out of service.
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
            description: ServerMaintenanceSpec names a Server and says how to hold
              it.
            properties:
              locatorLED:
                description: LocatorLED is the state of the locator light during the
                  maintenance.
                type: string
              policy:
                description: Policy is OwnerApproval to wait for the claim's owner,
                  or Enforced not to. If empty, a claimed Server is never taken.
                type: string
              priority:
                default: 0
                description: Priority orders the maintenances of one Server, highest
                  first.
                format: int32
                type: integer
              serverBootConfigurationTemplate:
                description: ServerBootConfigurationTemplate says what the Server
                  boots during the maintenance.
                properties:
                  name:
                    description: Name labels the template.
                    type: string
                  spec:
                    description: Spec is the spec of the boot configuration.
                    properties:
                      ignitionSecretRef:
                        description: IgnitionSecretRef names a Secret with the ignition,
                          in the same namespace.
                        properties:
                          name:
                            description: Name is the name of the object.
                            maxLength: 253
                            type: string
                        type: object
                      image:
                        description: Image is what the server boots.
                        type: string
                      serverRef:
                        description: ServerRef names the Server.
                        properties:
                          name:
                            description: Name is the name of the object.
                            maxLength: 253
                            type: string
                        type: object
                    required:
                    - serverRef
                    type: object
                required:
                - name
                - spec
                type: object
              serverPower:
                description: 'ServerPower is the power state during the maintenance:
                  On or Off.'
                type: string
              serverRef:
                description: ServerRef names the Server.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
                x-kubernetes-validations:
                - message: serverRef is immutable
                  rule: self == oldSelf
            required:
            - serverRef
            type: object
          status:
            description: ServerMaintenanceStatus says how far a maintenance has come.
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
              state:
                description: State is Pending, InMaintenance or Failed.
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.state
    - jsonPath: .spec.serverRef.name
    served: true
    storage: true
    subresources:
      status: {}
