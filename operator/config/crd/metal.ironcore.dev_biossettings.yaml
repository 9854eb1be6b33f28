---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: biossettings.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: BIOSSettings
    listKind: BIOSSettingsList
    plural: biossettings
    shortNames:
    - bioss
    singular: biossettings
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.serverRef.name
      name: Server
      type: string
    - jsonPath: .spec.unmanagedServerRef.name
      name: Unmanaged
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
        description: BIOSSettings holds the desired BIOS attributes of one host.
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
            description: BIOSSettingsSpec names a host and the attributes it should
              have.
            properties:
              retryPolicy:
                description: RetryPolicy limits automatic retries after a failure
                  on a Server.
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
              serverMaintenanceRef:
                description: ServerMaintenanceRef names the maintenance under which
                  a Server's settings change.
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
              serverRef:
                description: ServerRef names a Server.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
                x-kubernetes-validations:
                - message: serverRef is immutable
                  rule: self == oldSelf
              settingsFlow:
                description: SettingsFlow lists the steps, applied lowest priority
                  first.
                items:
                  description: SettingsFlowItem is a set of attributes that are written
                    together.
                  properties:
                    name:
                      description: Name identifies the step.
                      maxLength: 1000
                      minLength: 1
                      type: string
                    priority:
                      description: Priority orders the steps, lowest first.
                      format: int32
                      maximum: 2147483645
                      minimum: 1
                      type: integer
                    settings:
                      additionalProperties:
                        type: string
                      description: Settings maps attribute names to values, which
                        are converted to the type in the BMC's registry.
                      type: object
                  required:
                  - name
                  - priority
                  type: object
                type: array
              unmanagedServerRef:
                description: UnmanagedServerRef names an UnmanagedServer. Changes
                  wait for its maintenance-ready annotation.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
                x-kubernetes-validations:
                - message: unmanagedServerRef is immutable
                  rule: self == oldSelf
              version:
                description: Version is the BIOS version that the settings are meant
                  for. Nothing is written to another.
                type: string
            required:
            - version
            type: object
            x-kubernetes-validations:
            - message: serverRef and unmanagedServerRef exclude each other
              rule: '!(has(self.serverRef) && has(self.unmanagedServerRef))'
            - message: serverRef cannot be removed once set
              rule: '!has(oldSelf.serverRef) || has(self.serverRef)'
            - message: unmanagedServerRef cannot be removed once set
              rule: '!has(oldSelf.unmanagedServerRef) || has(self.unmanagedServerRef)'
          status:
            description: BIOSSettingsStatus says how far the settings have come.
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
              failedAttempts:
                description: FailedAttempts counts the failures since the spec last
                  changed.
                format: int32
                type: integer
              flowState:
                description: FlowState has the state of each step.
                items:
                  description: SettingsFlowStatus is the state of one step.
                  properties:
                    conditions:
                      description: Conditions describes the progress of the step.
                      items:
                        description: Condition contains details for one aspect of
                          the current state of this API Resource.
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
                            description: status of the condition, one of True, False,
                              Unknown.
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
                    flowState:
                      description: State is Pending, InProgress, Applied or Failed.
                      type: string
                    lastAppliedTime:
                      description: LastAppliedTime is when the step last became Applied.
                      format: date-time
                      type: string
                    name:
                      description: Name identifies the step.
                      type: string
                    priority:
                      description: Priority is the step's priority.
                      format: int32
                      type: integer
                  type: object
                type: array
              lastAppliedTime:
                description: LastAppliedTime is when the settings last became Applied.
                format: date-time
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              spentOpening:
                description: |-
                  SpentOpening identifies the last opening of an UnmanagedServer's gate that this status has answered,
                  so that a crash cannot spend it twice.
                type: string
              staged:
                additionalProperties:
                  type: string
                description: Staged has the values that were sent and may not be in
                  force yet, to tell them from someone else's.
                type: object
              state:
                description: State is Pending, InProgress, Applied or Failed.
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.state
    - jsonPath: .spec.serverRef.name
    - jsonPath: .spec.unmanagedServerRef.name
    served: true
    storage: true
    subresources:
      status: {}
