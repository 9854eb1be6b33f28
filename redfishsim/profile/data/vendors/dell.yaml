# Names and URIs follow the capture of this machine in https://github.com/NVIDIA/libredfish, tests/mockups/dell.
name: dell
description: Dell iDRAC 9 in a PowerEdge R750
manufacturer: Dell Inc.
model: PowerEdge R750
firmwareVersion: 6.00.30.00
ids: {system: System.Embedded.<n>, manager: iDRAC.Embedded.1, chassis: System.Embedded.1}

power:
  resetTypes: [On, ForceOff, ForceRestart, GracefulRestart, GracefulShutdown, PushPowerButton, Nmi, PowerCycle]

bios:
  version: 1.8.2
  applyTimes: [OnReset, AtMaintenanceWindowStart, InMaintenanceWindowOnReset]
  jobs: true
  attributes:
    BootMode: {type: Enumeration, values: [Bios, Uefi], default: Uefi}
    LogicalProc: {type: Enumeration, values: [Enabled, Disabled], default: Enabled}
    SriovGlobalEnable: {type: Enumeration, values: [Enabled, Disabled], default: Disabled}
    AssetTag: {type: String, default: "", max: 63}
    AcPwrRcvryUserDelay: {type: Integer, default: 60, min: 60, max: 600}
    PxeDev1VlanTagged: {type: Boolean, default: false}
    SystemModelName: {type: String, default: PowerEdge R750, readOnly: true}
    SetupPassword: {type: Password, max: 32}

manager:
  resetTypes: [GracefulRestart]
  settings: /Managers/<manager>/Oem/Dell/DellAttributes/<manager>
  readOnlyKey: Readonly
  attributes:
    IPMILan.1.Enable: {type: Enumeration, values: [Enabled, Disabled], default: Disabled, immediate: true}
    NTPConfigGroup.1.NTPEnable: {type: Enumeration, values: [Enabled, Disabled], default: Disabled, immediate: true}
    NTPConfigGroup.1.NTP1: {type: String, default: "", max: 254, immediate: true}
    Time.1.TimeZoneOffset: {type: Integer, default: 0, min: -43200, max: 46800, immediate: true}
    Info.1.Product: {type: String, default: Integrated Dell Remote Access Controller, readOnly: true}
    LDAP.1.BindPassword: {type: Password, max: 254, immediate: true}

media: {system: ["1", "2"], manager: [CD, RemovableDisk]}

update:
  reply: location
  bios: {task: "Firmware Update: BIOS"}
  bmc: {task: "Firmware Update: iDRAC", stagedID: iDRAC.Embedded.1-Staged}

accounts: {slots: 16, firstID: 2, minPassword: 0, maxPassword: 40}

resources:
  /:
    ProtocolFeaturesSupported: {ExpandQuery: {MaxLevels: 1}}
    Oem:
      Dell:
        "@odata.type": "#DellServiceRoot.v1_0_0.DellServiceRoot"
        IsBranded: 0
        ManagerMACAddress: manager
        ServiceTag: system <system>
  /EventService: {ServerSentEventUri: /redfish/v1/SSE}
  /UpdateService:
    MultipartHttpPushUri: /redfish/v1/UpdateService/MultipartUpload
    Actions:
      "#UpdateService.SimpleUpdate":
        "@Redfish.OperationApplyTimeSupport":
          "@odata.type": "#Settings.v1_3_5.OperationApplyTimeSupport"
          SupportedValues: [Immediate, OnReset, OnStartUpdateRequest]
      "#UpdateService.StartUpdate": {target: /redfish/v1<self>/Actions/UpdateService.StartUpdate}
  /UpdateService/FirmwareInventory/Installed-25227-<firmwareVersion>__iDRAC.Embedded.1-1:
    <copy>: /UpdateService/FirmwareInventory/BMC
  /UpdateService/FirmwareInventory/Installed-159-<biosVersion>__BIOS.Setup.1-1:
    <copy>: /UpdateService/FirmwareInventory/BIOS-<system>

  /Systems/<system>: {LogServices: null}
  /Systems/<system>/Bios/BiosRegistry:
    <copy>: /Registries/<biosRegistry>/Registry
  /Systems/<system>/BootSources:
    "@odata.type": "#DellBootSources.v1_0_0.DellBootSources"
    Name: Boot sources
    "@Redfish.Settings":
      "@odata.type": "#Settings.v1_3_5.Settings"
      SettingsObject: -> <self>/Settings
      SupportedApplyTimes: [OnReset]
    Attributes:
      UefiBootSeq: # Each Id is the reference of a boot option.
        - {Id: Boot0001, Name: RAID.Integrated.1-1, Index: 0, Enabled: true}
        - {Id: Boot0002, Name: NIC.PxeDevice.1-1, Index: 1, Enabled: true}
        - {Id: Boot0003, Name: Optical.iDRACVirtual.1-1, Index: 2, Enabled: true}
  /Systems/<system>/BootSources/Settings:
    "@odata.type": "#DellBootSources.v1_0_0.DellBootSources"
    Name: Pending boot sources
    Attributes: {}

  /Managers/<manager>:
    Model: 15G Monolithic
    Manufacturer: null
    Actions:
      "#Manager.ResetToDefaults": {ResetType@Redfish.AllowableValues: [ResetAll, PreserveNetworkAndUsers]}
      Oem:
        "#OemManager.v1_4_0.OemManager#OemManager.ExportSystemConfiguration":
          target: /redfish/v1<self>/Actions/Oem/EID_674_Manager.ExportSystemConfiguration
          ExportFormat@Redfish.AllowableValues: [XML, JSON]
          ExportUse@Redfish.AllowableValues: [Default, Clone, Replace]
          IncludeInExport@Redfish.AllowableValues: [Default, IncludeReadOnly]
          ShareParameters:
            ShareType@Redfish.AllowableValues: [LOCAL]
            Target@Redfish.AllowableValues: [ALL, IDRAC, BIOS]
    Links:
      Oem:
        Dell:
          DellAttributes: [-> /Managers/<manager>/Oem/Dell/DellAttributes/<manager>]
          DellAttributes@odata.count: 1
          DellJobService: -> <self>/Oem/Dell/DellJobService
          Jobs: -> /Managers/<manager>/Jobs
  /Managers/<manager>/Oem/Dell/DellAttributes/<manager>:
    "@odata.type": "#DellAttributes.v1_0_0.DellAttributes"
    "@Redfish.Settings":
      "@odata.type": "#Settings.v1_3_5.Settings"
      SettingsObject: -> /Managers/<manager>/Oem/Dell/DellAttributes/<manager>/Settings
      SupportedApplyTimes: [Immediate]
  /Managers/<manager>/Oem/Dell/DellAttributes/<manager>/Settings:
    "@odata.type": "#DellAttributes.v1_0_0.DellAttributes"
    Name: Pending attributes
    Attributes: {}
  /Managers/<manager>/Jobs:
    "@odata.type": "#DellJobCollection.DellJobCollection"
    Name: Job queue
  /Managers/<manager>/Oem/Dell/DellJobService: &jobService
    "@odata.type": "#DellJobService.v1_2_0.DellJobService"
    Name: Job service
    Actions:
      "#DellJobService.DeleteJobQueue": {target: /redfish/v1<self>/Actions/DellJobService.DeleteJobQueue}
  # The older URI, which https://github.com/redhat-performance/badfish uses.
  /Dell/Managers/<manager>/DellJobService: *jobService

  /Systems/<system>/LogServices: null
  /Managers/<manager>/LogServices/Log1: null
  /Managers/<manager>/LogServices/Sel: &log
    "@odata.type": "#LogService.v1_5_0.LogService"
    Name: System event log
    ServiceEnabled: true
    MaxNumberOfRecords: 256
    OverWritePolicy: WrapsWhenFull
    Entries: -> <self>/Entries
    Actions:
      "#LogService.ClearLog": {target: /redfish/v1<self>/Actions/LogService.ClearLog}
  /Managers/<manager>/LogServices/Sel/Entries: &entries
    "@odata.type": "#LogEntryCollection.LogEntryCollection"
    Name: Log entries
  /Managers/<manager>/LogServices/Lclog: {<<: *log, Name: Lifecycle log}
  /Managers/<manager>/LogServices/Lclog/Entries: *entries
