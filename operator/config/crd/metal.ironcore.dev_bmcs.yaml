---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: bmcs.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: BMC
    listKind: BMCList
    plural: bmcs
    singular: bmc
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.ip
      name: IP
      type: string
    - jsonPath: .status.model
      name: Model
      type: string
    - jsonPath: .status.firmwareVersion
      name: Firmware
      priority: 1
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
        description: BMC is a baseboard management controller. Each of its systems
          becomes a Server.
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
            description: BMCSpec says how to reach a BMC.
            properties:
              access:
                description: Access is the BMC's address.
                properties:
                  ip:
                    description: IP is the BMC's IPv4 or IPv6 address.
                    type: string
                  macAddress:
                    description: MACAddress is the BMC's MAC address.
                    type: string
                type: object
                x-kubernetes-validations:
                - message: access is immutable
                  rule: self == oldSelf
              bmcSecretRef:
                description: BMCSecretRef names the BMCSecret with the credentials.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
              bmcSettingsRef:
                description: BMCSettingsRef names the BMCSettings in force. The operator
                  writes it.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
              bmcUUID:
                description: BMCUUID selects the Redfish manager. If empty, the first
                  is taken.
                type: string
              consoleProtocol:
                description: ConsoleProtocol says how to reach the serial console.
                properties:
                  name:
                    description: Name is the protocol.
                    enum:
                    - IPMI
                    - SSH
                    - SSHLenovo
                    type: string
                  port:
                    description: Port is the console's port.
                    format: int32
                    type: integer
                required:
                - name
                - port
                type: object
              endpointRef:
                description: EndpointRef names the Endpoint that has the BMC's address.
                  Prefer access.
                properties:
                  name:
                    description: Name is the name of the object.
                    maxLength: 253
                    type: string
                type: object
                x-kubernetes-validations:
                - message: endpointRef is immutable
                  rule: self == oldSelf
              hostname:
                description: Hostname is the BMC's name in DNS.
                type: string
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
              serverLifecycle:
                default: Managed
                description: ServerLifecycle is External if another system owns the
                  hosts; the BMC then creates no Server.
                enum:
                - Managed
                - External
                type: string
            required:
            - bmcSecretRef
            - protocol
            type: object
            x-kubernetes-validations:
            - message: exactly one of access and endpointRef is required
              rule: has(self.access) != has(self.endpointRef)
            - message: access cannot be removed once set
              rule: '!has(oldSelf.access) || has(self.access)'
            - message: endpointRef cannot be removed once set
              rule: '!has(oldSelf.endpointRef) || has(self.endpointRef)'
          status:
            description: BMCStatus is what was last read from a BMC.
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
              eventsSubscriptionLink:
                description: EventsSubscriptionLink is the URI of the subscription
                  to alerts.
                type: string
              firmwareVersion:
                description: FirmwareVersion is the version of the BMC's firmware.
                type: string
              ip:
                description: IP is the address in use.
                type: string
              lastResetTime:
                description: LastResetTime is when the BMC last restarted.
                format: date-time
                type: string
              macAddress:
                description: MACAddress is the BMC's MAC address.
                type: string
              machine:
                description: Machine is the machine that answered at first contact.
                  Nothing is written to another.
                properties:
                  managerID:
                    description: ManagerID is the UUID and serial number of the BMC
                      itself.
                    type: string
                  systemUUIDs:
                    description: SystemUUIDs has the UUID of each of its hosts.
                    items:
                      type: string
                    type: array
                type: object
              manufacturer:
                description: Manufacturer is the maker, as the BMC reports it.
                type: string
              metricsReportSubscriptionLink:
                description: MetricsReportSubscriptionLink is the URI of the subscription
                  to metric reports.
                type: string
              model:
                description: Model is the product name.
                type: string
              powerState:
                description: PowerState is the power state of the BMC itself.
                type: string
              serialNumber:
                description: SerialNumber is the maker's serial number.
                type: string
              sku:
                description: SKU is the Redfish part number.
                type: string
              state:
                default: Pending
                description: State is Pending, Enabled or Error.
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.state
    - jsonPath: .status.powerState
    - jsonPath: .status.ip
    - jsonPath: .status.firmwareVersion
    - jsonPath: .spec.bmcSecretRef.name
    served: true
    storage: true
    subresources:
      status: {}
