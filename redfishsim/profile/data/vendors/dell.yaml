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
update: {reply: location}
accounts: {slots: 16, firstID: 2, minPassword: 0, maxPassword: 40}

resources:
  /Managers/<manager>:
    Model: 15G Monolithic
    Links:
      Oem:
        Dell:
          DellAttributes: [-> /Managers/<manager>/Oem/Dell/DellAttributes/<manager>]
          DellAttributes@odata.count: 1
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
