# Names and URIs follow the capture of this machine in https://github.com/NVIDIA/libredfish, tests/mockups/hpe.
name: hpe
description: HPE iLO 5 in a ProLiant DL385 Gen10 Plus v2
manufacturer: HPE
model: ProLiant DL385 Gen10 Plus v2
firmwareVersion: iLO 5 v2.72

power:
  resetTypes: [On, ForceOff, ForceRestart, GracefulRestart, GracefulShutdown, PushPowerButton, Nmi]

bios:
  version: A42 v2.60
  registry: BiosAttributeRegistryA42.v1_2_60
  pending: /systems/<system>/bios/settings/
  fullCopy: true
  applyTimes: []
  attributes:
    BootMode: {type: Enumeration, values: [Uefi, LegacyBios], default: Uefi}
    Sriov: {type: Enumeration, values: [Enabled, Disabled], default: Enabled}
    AdminName: {type: String, default: "", max: 28}
    NetworkBootRetryCount: {type: Integer, default: 20, min: 0, max: 20}
    VlanTagged: {type: Boolean, default: false}
    ProductId: {type: String, default: P38411-B21, readOnly: true}
    AdminPassword: {type: Password, max: 31}

media: {manager: ["1", "2"]}
update: {monitorError: true, payload: true, bios: {stagedName: System ROM}, bmc: {stagedName: iLO 5}}
accounts: {maxPassword: 0}
protocol: {systemETag: true, errorCode: iLO.0.10.ExtendedInfo, terseErrors: true, sessionTimeoutUnit: 1m}

rules:
  - name: no-retry-policy
    request: {op: Subscribe, method: POST}
    when: {body: {DeliveryRetryPolicy: "*"}}
    status: 400
    body: >-
      {"error": {"code": "iLO.0.10.ExtendedInfo", "message": "See @Message.ExtendedInfo.", "@Message.ExtendedInfo":
      [{"MessageId": "Base.1.4.PropertyUnknown", "MessageArgs": ["DeliveryRetryPolicy"]}]}}

resources:
  /Managers/<manager>:
    Model: iLO 5
    Manufacturer: null
    Oem:
      Hpe:
        "@odata.type": "#HpeiLO.v2_8_1.HpeiLO"
        License: {LicenseString: iLO Advanced, LicenseType: Perpetual}
        iLOSelfTestResults: [{SelfTestName: NVRAMData, Status: OK, Notes: ""}]
  /AccountService: {AccountLockoutThreshold: null, AccountLockoutDuration: null}
  /EventService: {ServerSentEventUri: null}
  /UpdateService: {MultipartHttpPushUri: null}

  /Systems/<system>/LogServices/Log1: null
  /Managers/<manager>/LogServices/Log1: null
  /Systems/<system>/LogServices/IML: &log
    "@odata.type": "#LogService.v1_5_0.LogService"
    Name: Integrated Management Log
    ServiceEnabled: true
    MaxNumberOfRecords: 256
    OverWritePolicy: WrapsWhenFull
    Entries: -> <self>/Entries
    Actions:
      "#LogService.ClearLog": {target: /redfish/v1<self>/Actions/LogService.ClearLog}
  /Systems/<system>/LogServices/IML/Entries: &entries
    "@odata.type": "#LogEntryCollection.LogEntryCollection"
    Name: Log entries
  /Managers/<manager>/LogServices/IEL: {<<: *log, Name: iLO Event Log}
  /Managers/<manager>/LogServices/IEL/Entries: *entries
