name: supermicro
description: Supermicro SYS-821GE-TNHR
manufacturer: Supermicro
model: SYS-821GE-TNHR
firmwareVersion: 01.01.06

power:
  resetTypes: [On, ForceOn, ForceOff, ForceRestart, GracefulRestart, GracefulShutdown, Nmi]
  actionInfo: true
boot:
  targets: [None, Pxe, Hdd, Cd, Usb, UsbCd, BiosSetup, UefiHttp]
  mode: Legacy
  needsUEFI: true
  defaultsToOnce: true

bios:
  version: "1.4"
  registry: BiosAttributeRegistry
  pending: /Systems/<system>/Bios/SD
  applyTimes: []
  attributes:
    SR_IOVSupport: {type: Enumeration, values: [Enabled, Disabled], default: Enabled}
    BootURI: {type: String, default: "", max: 80}
    PXEBootWaitTime: {type: Integer, default: 0, min: 0, max: 5}
    QuietBoot: {type: Boolean, default: true}
    BoardName: {type: String, default: X13DEG-OAD, readOnly: true}
    AdministratorPassword: {type: Password, max: 20}

media: {manager: [VirtualMedia1, VirtualMedia2, VirtualMedia3]}

# The tasks and the apply times are those that https://github.com/bmc-toolbox/bmclib/pull/363 meets.
update:
  takesApplyTime: true
  bios: {task: BIOS Update, verifyTask: BIOS Verify, stagedID: Staging_BIOS}
  bmc: {task: BMC Update, verifyTask: BMC Verify, stagedID: Staging_BMC}

accounts:
  firstID: 2
  maxPassword: 20
  lockout: {threshold: 3, duration: 30s}
sessions: {timeout: 5m}
protocol: {systemETag: true, strongETags: true}

rules:
  # https://github.com/DMTF/Redfishtool/pull/106
  - name: override-falls-back-to-legacy
    request: {op: SetBoot}
    when: {body: {Boot: {BootSourceOverrideTarget: "*", BootSourceOverrideMode: null}}}
    then: {boot: {mode: Legacy}}

resources:
  /Managers/<manager>: {Model: ASPEED}

  # As in https://github.com/NVIDIA/libredfish, tests/mockups/supermicro.
  /UpdateService:
    Actions:
      "#UpdateService.StartUpdate": {target: /redfish/v1<self>/Actions/UpdateService.StartUpdate}
  /UpdateService/FirmwareInventory/BIOS: {<copy>: /UpdateService/FirmwareInventory/BIOS-<system>}
  # While nothing is staged, these two have the version that runs.
  /UpdateService/FirmwareInventory/Staging_BIOS: {<copy>: /UpdateService/FirmwareInventory/BIOS-<system>, Name: BIOS Staging}
  /UpdateService/FirmwareInventory/Staging_BMC: {<copy>: /UpdateService/FirmwareInventory/BMC, Name: BMC Staging}
