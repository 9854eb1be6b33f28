---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: servers.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: Server
    listKind: ServerList
    plural: servers
    shortNames:
    - srv
    singular: server
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.model
      name: Model
      type: string
    - jsonPath: .spec.systemUUID
      name: UUID
      priority: 1
      type: string
    - jsonPath: .spec.serverClaimRef.name
      name: Claim
      type: string
    - jsonPath: .status.powerState
      name: Power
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
        description: Server is a host that the operator discovers, hands to claims
          and powers.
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
            description: ServerSpec identifies a host and says how it may be used.
              If both bmcRef and bmc are set, bmcRef wins.
            properties:
              biosSettingsRef:
                description: BIOSSettingsRef names the BIOSSettings in force. The
                  operator writes it.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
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
              bootConfigurationRef:
                description: BootConfigurationRef names the boot configuration in
                  force. The operator writes it.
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
              bootOrder:
                description: BootOrder lists boot devices, tried in ascending priority.
                items:
                  description: BootOrder is one boot device.
                  properties:
                    device:
                      description: Device is the BMC's name for the device.
                      type: string
                    name:
                      description: Name labels the entry.
                      type: string
                    priority:
                      description: Priority orders the entries, lowest first.
                      type: integer
                  required:
                  - device
                  - name
                  - priority
                  type: object
                type: array
              indicatorLED:
                description: 'IndicatorLED is the desired state of the locator light:
                  Lit, Blinking, Off or Unknown.'
                type: string
              maintenanceBootConfigurationRef:
                description: MaintenanceBootConfigurationRef names the boot configuration
                  of a maintenance. The operator writes it.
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
              power:
                description: Power is the power state that the operator is aiming
                  for. The operator writes it.
                type: string
              reclaimPolicy:
                default: Recycle
                description: 'ReclaimPolicy says what follows a deleted claim: Recycle
                  makes the server Available, Retain leaves it Released.'
                enum:
                - Recycle
                - Retain
                type: string
              serverClaimRef:
                description: ServerClaimRef names the claim that holds the server.
                  Removing it releases the server.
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
                x-kubernetes-validations:
                - message: serverClaimRef can be removed, but not changed
                  rule: self == oldSelf
              serverMaintenanceRef:
                description: ServerMaintenanceRef names the maintenance that holds
                  the server. The operator writes it.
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
              systemURI:
                description: SystemURI is the URI of the Redfish system. If empty,
                  it is found by the UUID.
                type: string
              systemUUID:
                description: SystemUUID is the UUID of the Redfish system.
                type: string
              taints:
                description: Taints keep away the claims that do not tolerate them.
                items:
                  description: Taint marks a Server as fit only for claims that tolerate
                    it.
                  properties:
                    effect:
                      default: NoBind
                      description: Effect is NoBind or Evict.
                      enum:
                      - NoBind
                      - Evict
                      type: string
                    key:
                      description: Key names the taint.
                      type: string
                    value:
                      description: Value qualifies the key.
                      type: string
                  required:
                  - key
                  type: object
                type: array
              unclaimable:
                default: false
                description: Unclaimable blocks new bindings.
                type: boolean
            required:
            - systemUUID
            type: object
          status:
            description: ServerStatus is the stage and the inventory of a host.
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
              indicatorLED:
                description: IndicatorLED is the reported state of the locator light.
                type: string
              manufacturer:
                description: Manufacturer is the maker, as the BMC reports it.
                type: string
              model:
                description: Model is the product name.
                type: string
              networkInterfaces:
                description: NetworkInterfaces lists the interfaces that the host
                  reported in discovery.
                items:
                  description: NetworkInterface is one interface of a host.
                  properties:
                    carrierStatus:
                      description: CarrierStatus is the link state, such as up.
                      type: string
                    ip:
                      description: IP is the address that an older probe reported.
                        Prefer ips.
                      type: string
                    ips:
                      description: IPs lists the addresses.
                      items:
                        type: string
                      type: array
                    macAddress:
                      description: MACAddress is the hardware address.
                      type: string
                    name:
                      description: Name is the operating system's name for the interface.
                      type: string
                    neighbors:
                      description: Neighbors lists what LLDP saw on the link.
                      items:
                        description: LLDPNeighbor is a device at the other end of
                          a link.
                        properties:
                          macAddress:
                            description: MACAddress is the neighbor's chassis identifier.
                            type: string
                          portDescription:
                            description: PortDescription describes that port.
                            type: string
                          portID:
                            description: PortID is the neighbor's port.
                            type: string
                          systemDescription:
                            description: SystemDescription describes the neighbor.
                            type: string
                          systemName:
                            description: SystemName is the neighbor's name.
                            type: string
                        type: object
                      type: array
                  required:
                  - macAddress
                  - name
                  type: object
                type: array
              powerState:
                description: PowerState is the power state that the BMC last reported.
                type: string
              processors:
                description: Processors lists the installed processors.
                items:
                  description: Processor is one processor of a host.
                  properties:
                    architecture:
                      description: Architecture is x86, ARM or the like.
                      type: string
                    id:
                      description: ID is the Redfish identifier.
                      type: string
                    instructionSet:
                      description: InstructionSet is x86-64, ARM-A64 or the like.
                      type: string
                    manufacturer:
                      description: Manufacturer is the maker.
                      type: string
                    maxSpeedMHz:
                      description: MaxSpeedMHz is the highest clock speed.
                      format: int32
                      type: integer
                    model:
                      description: Model is the product name.
                      type: string
                    totalCores:
                      description: TotalCores is the number of cores.
                      format: int32
                      type: integer
                    totalThreads:
                      description: TotalThreads is the number of hardware threads.
                      format: int32
                      type: integer
                    type:
                      description: Type is CPU, GPU or the like.
                      type: string
                  required:
                  - id
                  type: object
                type: array
              serialNumber:
                description: SerialNumber is the maker's serial number.
                type: string
              sku:
                description: SKU is the maker's stock number.
                type: string
              state:
                description: State is the stage in the server's life.
                type: string
              storages:
                description: Storages lists the storage subsystems.
                items:
                  description: Storage is one storage subsystem of a host.
                  properties:
                    drives:
                      description: Drives lists the physical drives.
                      items:
                        description: StorageDrive is one physical drive.
                        properties:
                          capacity:
                            anyOf:
                            - type: integer
                            - type: string
                            description: Capacity is the size in bytes.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          mediaType:
                            description: MediaType is HDD or SSD.
                            type: string
                          model:
                            description: Model is the product name.
                            type: string
                          name:
                            description: Name is the Redfish name.
                            type: string
                          state:
                            description: State is the Redfish state, such as Enabled.
                            type: string
                          type:
                            description: Type is the form factor.
                            type: string
                          vendor:
                            description: Vendor is the maker.
                            type: string
                        type: object
                      type: array
                    name:
                      description: Name is the Redfish name.
                      type: string
                    state:
                      description: State is the Redfish state, such as Enabled.
                      type: string
                    volumes:
                      description: Volumes lists the logical volumes.
                      items:
                        description: StorageVolume is one logical volume.
                        properties:
                          capacity:
                            anyOf:
                            - type: integer
                            - type: string
                            description: Capacity is the size in bytes.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          name:
                            description: Name is the Redfish name.
                            type: string
                          raidType:
                            description: RAIDType is the RAID level.
                            type: string
                          state:
                            description: State is the Redfish state, such as Enabled.
                            type: string
                          volumeUsage:
                            description: VolumeUsage is what the volume is meant for.
                            type: string
                        type: object
                      type: array
                  type: object
                type: array
              totalSystemMemory:
                anyOf:
                - type: integer
                - type: string
                description: TotalSystemMemory is the installed memory.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.state
    - jsonPath: .status.powerState
    - jsonPath: .spec.systemUUID
    - jsonPath: .spec.bmcRef.name
    - jsonPath: .spec.serverClaimRef.name
    - jsonPath: .spec.serverClaimRef.namespace
    served: true
    storage: true
    subresources:
      status: {}
