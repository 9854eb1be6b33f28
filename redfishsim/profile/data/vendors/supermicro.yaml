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
