---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: bmcversions.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: BMCVersion
    listKind: BMCVersionList
    plural: bmcversions
    shortNames:
    - bmcv
    singular: bmcversion
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.bmcRef.name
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
        description: BMCVersion holds the desired firmware version of a BMC, and the
          image that installs it.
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
            description: BMCVersionSpec names a BMC and the firmware it should run.
            properties:
              bmcRef:
                description: BMCRef names the BMC. The update waits for a maintenance
                  of each of its Servers, and for the gate of each of its UnmanagedServers.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
                x-kubernetes-validations:
                - message: bmcRef is immutable
                  rule: self == oldSelf
              image:
                description: Image is the file that the BMC fetches.
                properties:
                  URI:
                    description: URI is the address of the image, as the BMC reaches
                      it.
                    type: string
                  secretRef:
                    description: SecretRef names a Secret with the keys username and
                      password, which the BMC needs to fetch the image.
                    properties:
                      name:
                        description: Name is the name of the Secret.
                        type: string
                      namespace:
                        description: Namespace is its namespace, by default the operator's
                          own.
                        type: string
                    type: object
                  transferProtocol:
                    description: TransferProtocol is Redfish's name for the protocol,
                      such as HTTPS. Some BMCs need it although the URI has a scheme.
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
              serverMaintenanceRefs:
                description: ServerMaintenanceRefs name maintenances of your own.
                  A Server that none of them is for gets one created.
                items:
                  description: NamespacedReference names an object in any namespace.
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
                type: array
              updatePolicy:
                description: UpdatePolicy is Force to have the BMC install an image
                  that it would refuse, such as an older one.
                type: string
              version:
                description: Version is the version as the BMC reports it once the
                  image is installed. Any other is replaced, a later one too.
                type: string
            required:
            - image
            - version
            type: object
            x-kubernetes-validations:
            - message: bmcRef cannot be removed once set
              rule: '!has(oldSelf.bmcRef) || has(self.bmcRef)'
          status:
            description: FirmwareStatus says how far a BIOSVersion or a BMCVersion
              has come.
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
              flash:
                description: Flash is stored before an image is sent, and stays until
                  its version is read back or another attempt is asked for.
                properties:
                  earlierTasks:
                    description: EarlierTasks has the ids of the tasks that the BMC
                      had before, so that the task of a request whose reply was lost
                      can be found.
                    items:
                      type: string
                    type: array
                  failure:
                    description: Failure is the reason for which the attempt has failed,
                      if it has.
                    type: string
                  imageDigest:
                    description: ImageDigest is a hash of the image's URI, which may
                      hold a credential.
                    type: string
                  inherited:
                    description: Inherited means that metal-operator began the update.
                      It records nothing before a request.
                    type: boolean
                  phase:
                    description: Phase is Requested, Running, Staged, Activating or
                      Verifying.
                    type: string
                  phaseTime:
                    description: PhaseTime is when the phase began. Its deadline counts
                      from then.
                    format: date-time
                    type: string
                  previousVersion:
                    description: PreviousVersion is what ran before.
                    type: string
                  requestTime:
                    description: RequestTime is when the request was about to be sent.
                    format: date-time
                    type: string
                  version:
                    description: Version is what the image installs. A later edit
                      of the spec does not change it.
                    type: string
                required:
                - phase
                - phaseTime
                - requestTime
                - version
                type: object
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              spentOpenings:
                description: SpentOpenings identifies the last opening of each UnmanagedServer's
                  gate that this status has answered.
                items:
                  type: string
                type: array
              state:
                description: State is Pending, InProgress, Completed or Failed.
                type: string
              upgradeTask:
                description: UpgradeTask is the BMC's task, as it was last read.
                properties:
                  URI:
                    description: URI is the path of the task on the BMC.
                    type: string
                  percentageComplete:
                    description: PercentComplete is how far the BMC says that it is.
                    format: int32
                    type: integer
                  state:
                    description: State is its TaskState or JobState.
                    type: string
                  status:
                    description: 'Status is its health: OK, Warning or Critical.'
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.state
    - jsonPath: .spec.bmcRef.name
    served: true
    storage: true
    subresources:
      status: {}
