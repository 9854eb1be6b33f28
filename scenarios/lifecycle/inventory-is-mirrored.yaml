apiVersion: bmclab/v1
kind: Scenario
name: inventory-is-mirrored
description: The status of a Server and of a BMC has what the BMC reports, each value in its own field.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: node, owner: prod, biosVersion: "2.1", firmwareVersion: "7"}
  - {name: simple, owner: prod}
  - {name: unlicensed, owner: prod}
  - {name: baseboard, owner: prod}
faults:
  - name: host
    request: {bmc: node, op: Read, path: /redfish/v1/Systems/1}
    merge: {Manufacturer: Acme, Model: M1, SerialNumber: S1, MemorySummary: {TotalSystemMemoryGiB: 96}}
  - name: manager
    request: {bmc: node, op: Read, path: /redfish/v1/Managers/BMC}
    merge: {Manufacturer: Boards, Model: B1, PartNumber: P1, SerialNumber: S2, PowerState: On}
  - name: drive
    request: {bmc: node, op: Read, path: /redfish/v1/Systems/1/Storage/1/Drives/*}
    merge: {Name: Front, DriveFormFactor: U2, CapacityBytes: 1073741824}
  - name: volume
    request: {bmc: node, op: Read, path: /redfish/v1/Systems/1/Storage/1/Volumes/1}
    merge: {CapacityBytes: 2147483648}
  - {name: no-storage, request: {bmc: simple, op: Read, path: /redfish/v1/Systems/1}, merge: {Storage: null}}
  - {name: licence, request: {bmc: unlicensed, op: Read, path: /redfish/v1/Systems/1/Storage/1/*}, status: 403}
  - {name: no-boot, request: {bmc: baseboard, op: Read, path: /redfish/v1/Systems/1}, merge: {Boot: null}}
  - {name: busy-cpu, request: {bmc: node, op: Read, path: /redfish/v1/Systems/1/Processors}, status: 500, times: 1}
  - {name: busy-storage, request: {bmc: node, op: Read, path: /redfish/v1/Systems/1/Storage}, status: 500, times: 1}
  - {name: busy-volumes, request: {bmc: node, op: Read, path: /redfish/v1/Systems/1/Storage/1/Volumes}, status: 500, times: 1}

steps:
  - eventually: {object: BMC/baseboard, condition: {type: Ready, status: True}}
  - never: {objects: Server, match: {spec: {bmcRef: {name: baseboard}}}, any: true}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 3}
  - holds:
      object: Server/node-system-0
      match:
        spec: {systemUUID: "${bmc.node.uuid}", systemURI: /redfish/v1/Systems/1}
        status:
          manufacturer: Acme
          model: M1
          sku: SKU-0001
          serialNumber: S1
          biosVersion: "2.1"
          indicatorLED: Off
          totalSystemMemory: 96Gi
          processors:
            - id: CPU1
              type: CPU
              architecture: x86
              instructionSet: x86-64
              manufacturer: bmclab
              model: Simulated 32-core processor
              maxSpeedMHz: 3600
              totalCores: 32
              totalThreads: 64
          storages:
            - name: RAID storage
              state: Enabled
              drives: [{name: Front, mediaType: SSD, type: U2, capacity: 1Gi, vendor: bmclab, model: Simulated SSD, state: Enabled}]
              volumes: [{name: Boot volume, capacity: 2Gi, state: Enabled, raidType: RAID1, volumeUsage: SystemData}]
      expr: size(object.status.processors) == 2 && size(object.status.storages[0].drives) == 2
  - holds:
      object: BMC/node
      match: {status: {manufacturer: Boards, model: B1, sku: P1, serialNumber: S2, firmwareVersion: "7", powerState: On}}
  - holds:
      object: Server/simple-system-0
      match:
        status:
          storages:
            - name: RAID controller
              state: Enabled
              drives: [{name: Boot volume, vendor: bmclab, model: Simulated SSD, state: Enabled}]
      expr: has(object.status.storages[0].drives[0].capacity)
  - holds: {object: Server/unlicensed-system-0, match: {status: {storages: [{name: RAID storage, drives: null}]}}}
