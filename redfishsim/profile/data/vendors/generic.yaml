name: generic
description: A BMC that follows the specification to the letter
manufacturer: bmclab
model: Simulated Server
firmwareVersion: 1.0.0
ids: {manager: BMC}

bios:
  version: 1.0.0
  applyTimes: [] # OnReset is accepted all the same; see resources.
  attributes:
    AdminPhone: {type: String, default: "", max: 64, immediate: true}
    PxeRetryCount: {type: Integer, default: 3, min: 0, max: 10}
    SriovEnabled: {type: Boolean, default: false}
    SystemModelName: {type: String, default: Simulated Server, readOnly: true}
    SetupPassword: {type: Password, max: 32}

media: {system: [CD1], manager: [CD1]}
update: {payload: true}
protocol: {systemETag: true}

resources:
  # Ironic's profile asks for the apply time OnReset. DMTF's Interop Validator looks
  # for it in this annotation, and fails every item of a SupportedApplyTimes list.
  /Systems/<system>/Bios:
    "@Redfish.Settings": {SupportedApplyTimes@Redfish.AllowableValues: [OnReset]}
  /UpdateService:
    Actions:
      "#UpdateService.SimpleUpdate":
        "@Redfish.OperationApplyTimeSupport":
          "@odata.type": "#Settings.v1_3_5.OperationApplyTimeSupport"
          SupportedValues: [Immediate, OnReset, OnStartUpdateRequest]
      "#UpdateService.StartUpdate": {target: /redfish/v1<self>/Actions/UpdateService.StartUpdate}
