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
    RelatedItem: [-> /Managers/<manager>]
  /UpdateService/FirmwareInventory/BIOS-<system>:
    <<: *firmware
    Name: BIOS
    RelatedItem: [-> /Systems/<system>/Bios]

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
    DateTimeLocalOffset: "+00:00"
    ServiceIdentification: ""
    GraphicalConsole: {ServiceEnabled: true, MaxConcurrentSessions: 4, ConnectTypesSupported: [KVMIP]}
    CommandShell: {ServiceEnabled: true, MaxConcurrentSessions: 4, ConnectTypesSupported: [SSH]}
    NetworkProtocol: -> /Managers/<manager>/NetworkProtocol
    EthernetInterfaces: -> /Managers/<manager>/EthernetInterfaces
    Links:
      ManagerForServers: [-> /Systems/<system>]
      ManagerForChassis: [-> /Chassis/<chassis>]
      ManagerInChassis: -> /Chassis/<chassis>
  /Managers/<manager>/NetworkProtocol:
    "@odata.type": "#ManagerNetworkProtocol.v1_10_0.ManagerNetworkProtocol"
    Name: Network protocols
    Status: *ok
    HTTPS: {ProtocolEnabled: true, Port: 443}
    SSH: {ProtocolEnabled: true, Port: 22}
    IPMI: {ProtocolEnabled: false, Port: 623}
    NTP: {ProtocolEnabled: false, NTPServers: []}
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
    DHCPv4: {DHCPEnabled: true}
    StaticNameServers: []
