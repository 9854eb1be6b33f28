# The parts of each host.
resources:
  /Systems/<system>/Processors:
    "@odata.type": "#ProcessorCollection.ProcessorCollection"
    Name: Processors
  /Systems/<system>/Processors/CPU<cpu>:
    "@odata.type": "#Processor.v1_18_0.Processor"
    Name: Processor <cpu>
    Socket: CPU <cpu>
    ProcessorType: CPU
    ProcessorArchitecture: x86
    InstructionSet: x86-64
    Manufacturer: bmclab
    Model: Simulated 32-core processor
    MaxSpeedMHz: 3600
    TotalCores: 32
    TotalThreads: 64
    Status: &ok {State: Enabled, Health: OK, HealthRollup: OK}

  /Systems/<system>/Memory:
    "@odata.type": "#MemoryCollection.MemoryCollection"
    Name: Memory
  /Systems/<system>/Memory/DIMM<dimm>:
    "@odata.type": "#Memory.v1_17_0.Memory"
    Name: DIMM <dimm>
    Location: {PartLocation: {ServiceLabel: DIMM <dimm>, LocationType: Slot}}
    MemoryType: DRAM
    MemoryDeviceType: DDR5
    CapacityMiB: 32768
    OperatingSpeedMhz: 4800
    Manufacturer: bmclab
    SerialNumber: system <system> dimm <dimm>
    Status: *ok

  /Systems/<system>/EthernetInterfaces:
    "@odata.type": "#EthernetInterfaceCollection.EthernetInterfaceCollection"
    Name: Host interfaces
  /Systems/<system>/EthernetInterfaces/NIC<nic>:
    "@odata.type": "#EthernetInterface.v1_12_0.EthernetInterface"
    Name: NIC <nic>
    InterfaceEnabled: true
    LinkStatus: LinkUp
    SpeedMbps: 25000
    MACAddress: system <system> nic <nic>
    PermanentMACAddress: system <system> nic <nic>
    Status: *ok

  # Each NIC is an adapter with one port and one function. The chassis holds it, and its system links to it.
  /Systems/<system>/NetworkInterfaces:
    "@odata.type": "#NetworkInterfaceCollection.NetworkInterfaceCollection"
    Name: Network interfaces
  /Systems/<system>/NetworkInterfaces/NIC<nic>:
    "@odata.type": "#NetworkInterface.v1_2_1.NetworkInterface"
    Name: NIC <nic>
    Status: *ok
    Ports: -> /Chassis/<chassis>/NetworkAdapters/<system>-NIC<nic>/Ports
    NetworkDeviceFunctions: -> /Chassis/<chassis>/NetworkAdapters/<system>-NIC<nic>/NetworkDeviceFunctions
    Links:
      NetworkAdapter: -> /Chassis/<chassis>/NetworkAdapters/<system>-NIC<nic>
  /Chassis/<chassis>/NetworkAdapters:
    "@odata.type": "#NetworkAdapterCollection.NetworkAdapterCollection"
    Name: Network adapters
  /Chassis/<chassis>/NetworkAdapters/<system>-NIC<nic>:
    "@odata.type": "#NetworkAdapter.v1_9_0.NetworkAdapter"
    Name: Adapter of NIC <nic>
    Manufacturer: bmclab
    Model: Simulated 25 Gb/s adapter
    PartNumber: NIC-0001
    SerialNumber: system <system> adapter <nic>
    Status: *ok
    Ports: -> <self>/Ports
    NetworkDeviceFunctions: -> <self>/NetworkDeviceFunctions
    Controllers:
      - FirmwarePackageVersion: 1.0.0
        ControllerCapabilities: {NetworkPortCount: 1, NetworkDeviceFunctionCount: 1}
        Links:
          Ports: [-> <self>/Ports/1]
          NetworkDeviceFunctions: [-> <self>/NetworkDeviceFunctions/1]
  /Chassis/<chassis>/NetworkAdapters/<system>-NIC<nic>/Ports:
    "@odata.type": "#PortCollection.PortCollection"
    Name: Ports
  /Chassis/<chassis>/NetworkAdapters/<system>-NIC<nic>/Ports/1:
    "@odata.type": "#Port.v1_9_0.Port"
    Name: Port 1
    PortId: "1"
    PortProtocol: Ethernet
    LinkNetworkTechnology: Ethernet
    LinkState: Enabled
    LinkStatus: LinkUp
    CurrentSpeedGbps: 25
    MaxSpeedGbps: 25
    Ethernet: {AssociatedMACAddresses: [system <system> nic <nic>]}
    Status: *ok
  /Chassis/<chassis>/NetworkAdapters/<system>-NIC<nic>/NetworkDeviceFunctions:
    "@odata.type": "#NetworkDeviceFunctionCollection.NetworkDeviceFunctionCollection"
    Name: Functions
  /Chassis/<chassis>/NetworkAdapters/<system>-NIC<nic>/NetworkDeviceFunctions/1:
    "@odata.type": "#NetworkDeviceFunction.v1_9_0.NetworkDeviceFunction"
    Name: Function 1
    NetDevFuncType: Ethernet
    DeviceEnabled: true
    Ethernet: {MACAddress: system <system> nic <nic>, PermanentMACAddress: system <system> nic <nic>, MTUSize: 1500}
    Status: *ok
    Links:
      EthernetInterfaces: [-> /Systems/<system>/EthernetInterfaces/NIC<nic>]
      PhysicalNetworkPortAssignment: -> /Chassis/<chassis>/NetworkAdapters/<system>-NIC<nic>/Ports/1

  /Systems/<system>/Storage:
    "@odata.type": "#StorageCollection.StorageCollection"
    Name: Storage
  /Systems/<system>/Storage/1:
    "@odata.type": "#Storage.v1_15_0.Storage"
    Name: RAID storage
    Status: *ok
    Controllers: -> /Systems/<system>/Storage/1/Controllers
    # Deprecated in favour of Controllers, but the only one that Ansible and Ironic read.
    StorageControllers:
      - "@odata.id": /redfish/v1<self>#/StorageControllers/0
        MemberId: "0"
        <<: &controller
          Name: RAID controller
          Manufacturer: bmclab
          Model: Simulated RAID controller
          FirmwareVersion: 1.0.0
          SerialNumber: system <system> controller
          SpeedGbps: 12
          SupportedControllerProtocols: [PCIe]
          SupportedDeviceProtocols: [SAS, SATA]
          SupportedRAIDTypes: [RAID0, RAID1, RAID5, RAID6, RAID10, RAID50, RAID60]
          Status: *ok
    Drives: [-> /Systems/<system>/Storage/1/Drives/<drive>]
    Volumes: -> /Systems/<system>/Storage/1/Volumes
  /Systems/<system>/Storage/1/Controllers:
    "@odata.type": "#StorageControllerCollection.StorageControllerCollection"
    Name: Storage controllers
  /Systems/<system>/Storage/1/Controllers/1:
    "@odata.type": "#StorageController.v1_7_0.StorageController"
    <<: *controller
  /Systems/<system>/Storage/1/Drives/<drive>:
    "@odata.type": "#Drive.v1_17_0.Drive"
    Name: Drive <drive>
    Manufacturer: bmclab
    Model: Simulated SSD
    Revision: "1.0"
    SerialNumber: system <system> drive <drive>
    MediaType: SSD
    Protocol: SAS
    CapacityBytes: 960197124096
    BlockSizeBytes: 512
    Status: *ok
    Links:
      Volumes: [-> /Systems/<system>/Storage/1/Volumes/1]
  /Systems/<system>/Storage/1/Volumes:
    "@odata.type": "#VolumeCollection.VolumeCollection"
    Name: Volumes
    "@Redfish.OperationApplyTimeSupport":
      "@odata.type": "#Settings.v1_3_5.OperationApplyTimeSupport"
      SupportedValues: [Immediate]
  /Systems/<system>/Storage/1/Volumes/1:
    "@odata.type": "#Volume.v1_9_0.Volume"
    Name: Boot volume
    RAIDType: RAID1
    VolumeUsage: SystemData
    CapacityBytes: 960197124096
    BlockSizeBytes: 512
    Encrypted: false
    Status: *ok
    Links:
      Drives: [-> /Systems/<system>/Storage/1/Drives/<drive>]

  /Systems/<system>/SimpleStorage:
    "@odata.type": "#SimpleStorageCollection.SimpleStorageCollection"
    Name: Simple storage
  /Systems/<system>/SimpleStorage/1:
    "@odata.type": "#SimpleStorage.v1_3_1.SimpleStorage"
    Name: RAID controller
    Status: *ok
    Devices:
      - {Name: Boot volume, Manufacturer: bmclab, Model: Simulated SSD, CapacityBytes: 960197124096, Status: *ok}
