# How every built-in profile behaves unless it says otherwise.
ids: {system: <n>, manager: "1", chassis: "1"}
inventory: {processors: 2, dimms: 4, nics: 2, drives: 2}

power:
  resetTypes: [On, ForceOn, ForceOff, GracefulShutdown, GracefulRestart, ForceRestart, PowerCycle, PushPowerButton, Nmi]

boot:
  mode: UEFI
  targets: [None, Pxe, Hdd, Cd, Usb, BiosSetup, UefiHttp]

bios:
  registry: BiosAttributeRegistry.v1_0_0
  pending: /Systems/<system>/Bios/Settings
  applyTimes: [OnReset]
  attributes:
    ProcTurboMode: {type: Enumeration, values: [Enabled, Disabled], default: Enabled}

manager:
  resetTypes: [GracefulRestart, ForceRestart]
  settings: /Managers/<manager>/Attributes
  registry: ManagerAttributeRegistry
  readOnlyKey: ReadOnly

update:
  reply: task
  stagedSuffix: -Staged
  bios: {stagedName: Staged BIOS}
  bmc: {stagedName: Staged BMC firmware}
  imageLogin: {username: image-reader, password: open-sesame-42}

accounts: {firstID: 1, minPassword: 8, maxPassword: 64}
sessions: {timeout: 30m, limit: 64}
timing: {powerOn: 3s, post: 60s, shutdown: 15s, managerReset: 60s, update: 2m}
protocol: {baseRegistry: Base.1.16, sessionTimeoutUnit: 1s, maxConnections: 1024}
