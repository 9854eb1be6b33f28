---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: unmanagedservers.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: UnmanagedServer
    listKind: UnmanagedServerList
    plural: unmanagedservers
    singular: unmanagedserver
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.bmcRef.name
      name: BMC
      type: string
    - jsonPath: .status.model
      name: Model
      type: string
    - jsonPath: .status.powerState
      name: Power
      type: string
    - jsonPath: .metadata.annotations.metal\.ironcore\.dev/maintenance-ready
      name: Gate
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
        description: |-
          UnmanagedServer is a host whose lifecycle belongs to another system, such as Ironic.
          It cannot be claimed, and the operator never sends it a power, boot or media request.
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
            description: UnmanagedServerSpec identifies a host.
            properties:
              bmc:
                description: BMC reaches a BMC that has no BMC object.
                properties:
                  address:
                    description: Address is the BMC's IP address or host name.
                    type: string
                  bmcSecretRef:
                    description: BMCSecretRef names the BMCSecret with the credentials.
                    properties:
                      name:
                        description: Name is the name of the object.
                        maxLength: 253
                        type: string
                    type: object
                  protocol:
                    description: Protocol says how to talk to the BMC.
                    properties:
                      name:
                        description: Name is the protocol, normally Redfish.
                        type: string
                      port:
                        description: Port is the TCP port.
                        format: int32
                        type: integer
                      scheme:
                        description: Scheme is http or https. If empty, the operator's
                          flags decide.
                        type: string
                    required:
                    - name
                    - port
                    type: object
                required:
                - address
                - bmcSecretRef
                - protocol
                type: object
              bmcRef:
                description: BMCRef names the BMC of the host.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
              systemURI:
                description: SystemURI chooses the system by Redfish URI, on a BMC
                  that has several.
                type: string
              systemUUID:
                description: SystemUUID chooses the system by UUID, on a BMC that
                  has several.
                type: string
            type: object
            x-kubernetes-validations:
            - message: exactly one of bmcRef and bmc is required
              rule: has(self.bmcRef) != has(self.bmc)
          status:
            description: UnmanagedServerStatus is what was last read from the host's
              BMC.
            properties:
              biosVersion:
                description: BIOSVersion is the version of the running BIOS.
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
              manufacturer:
                description: Manufacturer is the maker, as the BMC reports it.
                type: string
              model:
                description: Model is the product name.
                type: string
              powerState:
                description: PowerState is the power state that the BMC last reported.
                type: string
              serialNumber:
                description: SerialNumber is the maker's serial number.
                type: string
              systemUUID:
                description: SystemUUID is the UUID of the system that answered at
                  first contact. Nothing is written to another.
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.powerState
    - jsonPath: .spec.bmcRef.name
    served: true
    storage: true
    subresources:
      status: {}
