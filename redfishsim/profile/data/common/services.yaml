# The service root, its services and the manager. What changes at run time is
# filled in by the service.
resources:
  /:
    "@odata.type": "#ServiceRoot.v1_17_0.ServiceRoot"
    Id: RootService
    Name: Root service
    RedfishVersion: 1.20.0
    UUID: service
    Vendor: <manufacturer>
    Product: <model>
    Systems: -> /Systems
    Chassis: -> /Chassis
    Managers: -> /Managers
    AccountService: -> /AccountService
    SessionService: -> /SessionService
    EventService: -> /EventService
    UpdateService: -> /UpdateService
    Tasks: -> /TaskService
    Registries: -> /Registries
    CertificateService: -> /CertificateService
    LicenseService: -> /LicenseService
    ProtocolFeaturesSupported:
      OnlyMemberQuery: true
      TopSkipQuery: true
      SelectQuery: true
      FilterQuery: false
      ExcerptQuery: false
      ExpandQuery: {ExpandAll: true, Links: true, NoLinks: true, Levels: true, MaxLevels: 3}
    Links:
      Sessions: -> /SessionService/Sessions
      ManagerProvidingService: -> /Managers/<manager>

  /Registries:
    "@odata.type": "#MessageRegistryFileCollection.MessageRegistryFileCollection"
    Name: Registries

  /SessionService:
    "@odata.type": "#SessionService.v1_1_8.SessionService"
    Name: Session service
    ServiceEnabled: true
    Status: &ok {State: Enabled, Health: OK}
    Sessions: -> /SessionService/Sessions
  /SessionService/Sessions:
    "@odata.type": "#SessionCollection.SessionCollection"
    Name: Sessions

  /AccountService:
    "@odata.type": "#AccountService.v1_15_0.AccountService"
    Name: Account service
    ServiceEnabled: true
    Status: *ok
    AccountLockoutThreshold: 0
    AccountLockoutDuration: 0
    Accounts: -> /AccountService/Accounts
    Roles: -> /AccountService/Roles
  /AccountService/Accounts:
    "@odata.type": "#ManagerAccountCollection.ManagerAccountCollection"
    Name: Accounts
  /AccountService/Roles:
    "@odata.type": "#RoleCollection.RoleCollection"
    Name: Roles
  /AccountService/Roles/Administrator:
    <<: &role {"@odata.type": "#Role.v1_3_1.Role", Name: Role, IsPredefined: true}
    RoleId: Administrator
    AssignedPrivileges: [Login, ConfigureManager, ConfigureUsers, ConfigureSelf, ConfigureComponents]
  /AccountService/Roles/Operator:
    <<: *role
    RoleId: Operator
    AssignedPrivileges: [Login, ConfigureSelf, ConfigureComponents]
  /AccountService/Roles/ReadOnly:
    <<: *role
    RoleId: ReadOnly
    AssignedPrivileges: [Login, ConfigureSelf]

  /EventService:
    "@odata.type": "#EventService.v1_10_0.EventService"
    Name: Event service
    ServiceEnabled: true
    Status: *ok
    DeliveryRetryAttempts: 0
    EventFormatTypes: [Event, MetricReport]
    RegistryPrefixes: [ResourceEvent, TaskEvent]
    ServerSentEventUri: /redfish/v1/EventService/SSE
    Subscriptions: -> /EventService/Subscriptions
    Actions:
      "#EventService.SubmitTestEvent": {target: /redfish/v1/EventService/Actions/EventService.SubmitTestEvent}
  /EventService/Subscriptions:
    "@odata.type": "#EventDestinationCollection.EventDestinationCollection"
    Name: Subscriptions

  /TaskService:
    "@odata.type": "#TaskService.v1_2_0.TaskService"
    Name: Task service
    ServiceEnabled: true
    Status: *ok
    CompletedTaskOverWritePolicy: Oldest
    LifeCycleEventOnTaskStateChange: true
    Tasks: -> /TaskService/Tasks
  /TaskService/Tasks:
    "@odata.type": "#TaskCollection.TaskCollection"
    Name: Tasks

  /UpdateService:
    "@odata.type": "#UpdateService.v1_11_0.UpdateService"
    Name: Update service
    ServiceEnabled: true
    Status: *ok
    FirmwareInventory: -> /UpdateService/FirmwareInventory
    SoftwareInventory: -> /UpdateService/SoftwareInventory
    MultipartHttpPushUri: /redfish/v1/UpdateService/upload
    Actions:
      "#UpdateService.SimpleUpdate":
        target: /redfish/v1/UpdateService/Actions/UpdateService.SimpleUpdate
        TransferProtocol@Redfish.AllowableValues: [HTTP, HTTPS]
  /UpdateService/FirmwareInventory:
    "@odata.type": "#SoftwareInventoryCollection.SoftwareInventoryCollection"
    Name: Firmware inventory
  /UpdateService/FirmwareInventory/BMC:
    <<: &firmware
      "@odata.type": "#SoftwareInventory.v1_10_0.SoftwareInventory"
      Manufacturer: <manufacturer>
      Updateable: true
      Status: *ok
    Name: BMC firmware
    Version: <firmwareVersion>
    RelatedItem: [-> /Managers/<manager>]
  /UpdateService/FirmwareInventory/BIOS-<system>:
    <<: *firmware
    Name: BIOS
    Version: <biosVersion>
    RelatedItem: [-> /Systems/<system>/Bios]
  /UpdateService/SoftwareInventory:
    "@odata.type": "#SoftwareInventoryCollection.SoftwareInventoryCollection"
    Name: Software inventory
  /UpdateService/SoftwareInventory/Diagnostics:
    <<: *firmware
    Name: Diagnostics
    Version: 1.0.0
    Updateable: false

  /CertificateService:
    "@odata.type": "#CertificateService.v1_0_4.CertificateService"
    Name: Certificate service
    CertificateLocations: -> <self>/CertificateLocations
    Actions:
      "#CertificateService.GenerateCSR":
        target: /redfish/v1<self>/Actions/CertificateService.GenerateCSR
        "@Redfish.ActionInfo": /redfish/v1<self>/GenerateCSRActionInfo
      "#CertificateService.ReplaceCertificate":
        target: /redfish/v1<self>/Actions/CertificateService.ReplaceCertificate
        CertificateType@Redfish.AllowableValues: [PEM, PEMchain]
  /CertificateService/GenerateCSRActionInfo:
    "@odata.type": "#ActionInfo.v1_1_2.ActionInfo"
    Name: Parameters of a signing request
    Parameters:
      - {Name: CertificateCollection, Required: true, DataType: Object}
      - {Name: CommonName, Required: true, DataType: String}
      - {Name: KeyPairAlgorithm, Required: false, DataType: String, AllowableValues: [TPM_ALG_ECDSA, TPM_ALG_RSA]}
      - {Name: KeyCurveId, Required: false, DataType: String, AllowableValues: [TPM_ECC_NIST_P256, TPM_ECC_NIST_P384]}
      - {Name: KeyBitLength, Required: false, DataType: Number, MinimumValue: 2048, MaximumValue: 2048}
  /CertificateService/CertificateLocations:
    "@odata.type": "#CertificateLocations.v1_0_2.CertificateLocations"
    Name: Certificate locations
    Links:
      Certificates: [-> /Managers/<manager>/NetworkProtocol/HTTPS/Certificates/1]

  /LicenseService:
    "@odata.type": "#LicenseService.v1_1_0.LicenseService"
    Name: License service
    ServiceEnabled: true
    Licenses: -> <self>/Licenses
    Actions:
      "#LicenseService.Install": {target: /redfish/v1<self>/Actions/LicenseService.Install}
  /LicenseService/Licenses:
    "@odata.type": "#LicenseCollection.LicenseCollection"
    Name: Licenses

  /Managers:
    "@odata.type": "#ManagerCollection.ManagerCollection"
    Name: Managers
  /Managers/<manager>:
    "@odata.type": "#Manager.v1_19_0.Manager"
    Name: Manager
    ManagerType: BMC
    Manufacturer: <manufacturer>
    Model: <model> BMC
    PartNumber: BMC-0001
    SerialNumber: manager
    UUID: manager
    ServiceEntryPointUUID: service
    PowerState: "On"
    Status: *ok
    DateTime: ""
    DateTimeLocalOffset: "+00:00"
    ServiceIdentification: ""
    GraphicalConsole: {ServiceEnabled: true, MaxConcurrentSessions: 4, ConnectTypesSupported: [KVMIP]}
    CommandShell: {ServiceEnabled: true, MaxConcurrentSessions: 4, ConnectTypesSupported: [SSH]}
    NetworkProtocol: -> /Managers/<manager>/NetworkProtocol
    EthernetInterfaces: -> /Managers/<manager>/EthernetInterfaces
    HostInterfaces: -> <self>/HostInterfaces
    LogServices: -> <self>/LogServices
    Actions:
      "#Manager.ResetToDefaults":
        target: /redfish/v1<self>/Actions/Manager.ResetToDefaults
        ResetType@Redfish.AllowableValues: [ResetAll, PreserveNetworkAndUsers, PreserveNetwork]
    Links:
      ManagerForServers: [-> /Systems/<system>]
      ManagerForChassis: [-> /Chassis/<chassis>]
      ManagerInChassis: -> /Chassis/<chassis>
  /Managers/<manager>/NetworkProtocol:
    "@odata.type": "#ManagerNetworkProtocol.v1_10_0.ManagerNetworkProtocol"
    Name: Network protocols
    Status: *ok
    HTTPS: {ProtocolEnabled: true, Port: 443, Certificates: -> <self>/HTTPS/Certificates}
    SSH: {ProtocolEnabled: true, Port: 22}
    IPMI: {ProtocolEnabled: false, Port: 623}
    NTP: {ProtocolEnabled: false, NTPServers: []}
    HTTP: {ProtocolEnabled: false, Port: 80}
    SNMP: {ProtocolEnabled: false, Port: 161}
    KVMIP: {ProtocolEnabled: true, Port: 5900}
    VirtualMedia: {ProtocolEnabled: true, Port: 5900}
  /Managers/<manager>/NetworkProtocol/HTTPS/Certificates:
    "@odata.type": "#CertificateCollection.CertificateCollection"
    Name: HTTPS certificates
  /Managers/<manager>/NetworkProtocol/HTTPS/Certificates/1:
    "@odata.type": "#Certificate.v1_8_0.Certificate"
    Name: HTTPS certificate
    CertificateString: listener # stands for the one that the BMC serves with
  /Managers/<manager>/EthernetInterfaces:
    "@odata.type": "#EthernetInterfaceCollection.EthernetInterfaceCollection"
    Name: Manager interfaces
  /Managers/<manager>/EthernetInterfaces/1:
    "@odata.type": "#EthernetInterface.v1_12_0.EthernetInterface"
    Name: Manager interface
    Status: *ok
    InterfaceEnabled: true
    LinkStatus: LinkUp
    SpeedMbps: 1000
    MTUSize: 1500
    MACAddress: manager
    PermanentMACAddress: manager
    HostName: bmc
    DHCPv4: {DHCPEnabled: true, UseDNSServers: true}
    DHCPv6: {OperatingMode: Disabled}
    VLAN: {VLANEnable: false, VLANId: 1, VLANPriority: 0, Tagged: true}
    IPv4Addresses:
      - {Address: listener, AddressOrigin: DHCP} # stands for the address that the client reached
    IPv4StaticAddresses: []
    IPv6Addresses:
      - {Address: "fe80::1", PrefixLength: 64, AddressOrigin: LinkLocal, AddressState: Preferred}
    IPv6StaticAddresses: []
    IPv6DefaultGateway: "fe80::fffe"
    IPv6StaticDefaultGateways: []
    NameServers: [192.0.2.53] # an address for examples, which leads nowhere
    StaticNameServers: []
  /Managers/<manager>/HostInterfaces:
    "@odata.type": "#HostInterfaceCollection.HostInterfaceCollection"
    Name: Host interfaces
  /Managers/<manager>/HostInterfaces/1:
    "@odata.type": "#HostInterface.v1_3_0.HostInterface"
    Name: Host interface
    HostInterfaceType: NetworkHostInterface
    Status: *ok
    InterfaceEnabled: true
    ExternallyAccessible: false
    AuthenticationModes: [BasicAuth, RedfishSessionAuth]
    CredentialBootstrapping: {Enabled: false, EnableAfterReset: false, RoleId: Administrator}
    NetworkProtocol: -> /Managers/<manager>/NetworkProtocol
    Links:
      ComputerSystems: [-> /Systems/<system>]

  /Managers/<manager>/LogServices: &logs
    "@odata.type": "#LogServiceCollection.LogServiceCollection"
    Name: Logs
  /Managers/<manager>/LogServices/Log1: &log
    "@odata.type": "#LogService.v1_5_0.LogService"
    Name: Event log
    ServiceEnabled: true
    Status: *ok
    LogEntryType: Event
    MaxNumberOfRecords: 256
    OverWritePolicy: WrapsWhenFull
    Entries: -> <self>/Entries
    Actions:
      "#LogService.ClearLog": &clear {target: /redfish/v1<self>/Actions/LogService.ClearLog}
      "#LogService.CollectDiagnosticData":
        target: /redfish/v1<self>/Actions/LogService.CollectDiagnosticData
        DiagnosticDataType@Redfish.AllowableValues: [Manager]
  /Managers/<manager>/LogServices/Log1/Entries: &entries
    "@odata.type": "#LogEntryCollection.LogEntryCollection"
    Name: Log entries
  /Systems/<system>/LogServices: *logs
  /Systems/<system>/LogServices/Log1: {<<: *log, Actions: {"#LogService.ClearLog": *clear}}
  /Systems/<system>/LogServices/Log1/Entries: *entries
