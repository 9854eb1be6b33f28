# Names and URIs follow the capture of this machine in https://github.com/NVIDIA/libredfish, tests/mockups/lenovo.
name: lenovo
description: Lenovo XClarity Controller in a ThinkSystem SR670 V2
manufacturer: Lenovo
model: ThinkSystem SR670 V2
firmwareVersion: "2.83"

power:
  resetTypes: [On, ForceOn, ForceOff, ForceRestart, GracefulRestart, GracefulShutdown, Nmi]
boot:
  settings: /Systems/<system>/Pending

bios:
  version: U8E122J-1.51
  registry: BiosAttributeRegistry.1.0.0
  pending: /Systems/<system>/Bios/Pending
  fullCopy: true
  attributes:
    Processors_HyperThreading: {type: Enumeration, values: [Enable, Disable], default: Enable}
    DevicesandIOPorts_SRIOV: {type: Enumeration, values: [Enable, Disable], default: Enable}
    iSCSI_InitiatorName: {type: String, default: "", max: 223}
    NetworkStackSettings_PXEbootwaittime: {type: Integer, default: 0, min: 0, max: 5}
    NetworkStackSettings_VlanTagged: {type: Boolean, default: false}
    SystemInformation_MachineType: {type: String, default: 7Z23, readOnly: true}
    UefiAdminPassword: {type: Password, max: 20}

media: {system: [EXT1, EXT2], manager: [EXT1, EXT2]}
update: {handOver: true, stagedSuffix: -Pending, bios: {stagedID: UEFI-Pending}, bmc: {stagedID: BMC-Primary-Pending}}
accounts: {minPassword: 10, maxPassword: 32}
sessions: {timeout: 5m}
protocol: {systemETag: true, strongETags: true}

resources:
  /:
    JobService: -> /JobService
  /JobService:
    "@odata.type": "#JobService.v1_0_4.JobService"
    Name: Job service
    ServiceEnabled: true
    Jobs: -> /JobService/Jobs
  /JobService/Jobs:
    "@odata.type": "#JobCollection.JobCollection"
    Name: Jobs
  /Managers/<manager>: {Model: Lenovo XClarity Controller, Manufacturer: null, LogServices: -> /Systems/<system>/LogServices}
  /EventService: {ServerSentEventUri: /redfish/v1/EventService/ServerSentEvent}
  /UpdateService: {MultipartHttpPushUri: /mfwupdate}
  /UpdateService/FirmwareInventory/UEFI: {<copy>: /UpdateService/FirmwareInventory/BIOS-<system>, Name: "Firmware:UEFI"}
  /UpdateService/FirmwareInventory/BMC-Primary: {<copy>: /UpdateService/FirmwareInventory/BMC, Name: "Firmware:BMC"}
  # These two are listed even while nothing is staged.
  /UpdateService/FirmwareInventory/UEFI-Pending:
    <copy>: /UpdateService/FirmwareInventory/BIOS-<system>
    Name: "Firmware:UEFI"
    Version: ""
    Status: {State: Disabled}
  /UpdateService/FirmwareInventory/BMC-Primary-Pending:
    <copy>: /UpdateService/FirmwareInventory/BMC
    Name: "Firmware:BMC"
    Version: "-*"
    Status: {State: Disabled}

  /Systems/<system>/LogServices/Log1: null
  /Managers/<manager>/LogServices: null
  /Systems/<system>/LogServices/PlatformLog: &log
    "@odata.type": "#LogService.v1_5_0.LogService"
    Name: Platform log
    ServiceEnabled: true
    MaxNumberOfRecords: 256
    OverWritePolicy: WrapsWhenFull
    Entries: -> <self>/Entries
    Actions:
      "#LogService.ClearLog": {target: /redfish/v1<self>/Actions/LogService.ClearLog}
  /Systems/<system>/LogServices/PlatformLog/Entries: &entries
    "@odata.type": "#LogEntryCollection.LogEntryCollection"
    Name: Log entries
  /Systems/<system>/LogServices/AuditLog: {<<: *log, Name: Audit log}
  /Systems/<system>/LogServices/AuditLog/Entries: *entries
  # It lists the faults that are present, and the simulated hardware has none.
  /Systems/<system>/LogServices/ActiveLog: {<<: *log, Name: Active log, Actions: null}
  /Systems/<system>/LogServices/ActiveLog/Entries: *entries
