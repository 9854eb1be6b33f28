name: openbmc
description: Stock OpenBMC, whose BIOS has no attributes
manufacturer: OpenBMC
model: Reference Platform
firmwareVersion: 2.16.0
ids: {system: system, manager: bmc, chassis: chassis}

power: {actionInfo: true}

bios:
  version: 1.0.0
  attributes: {ProcTurboMode: null}

update: {payload: true}
accounts: {namedIDs: true, maxPassword: 20}
protocol: {strongETags: true, exactETags: true, maxConnections: 200}

resources:
  /Managers/<manager>: {Model: OpenBmc}
  /Systems/<system>/Bios: {Actions: {"#Bios.ChangePassword": null}}
