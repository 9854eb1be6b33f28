# Each host, and the chassis that they share. UUIDs, serial numbers and MAC
# addresses are labels: each BMC derives its own from them.
resources:
  /Systems:
    "@odata.type": "#ComputerSystemCollection.ComputerSystemCollection"
    Name: Systems
  /Systems/<system>:
    "@odata.type": "#ComputerSystem.v1_22_0.ComputerSystem"
    Name: System
    SystemType: Physical
    Manufacturer: <manufacturer>
    Model: <model>
    SKU: SKU-0001
    PartNumber: SYS-0001
    SerialNumber: system <system>
    UUID: system <system>
    AssetTag: ""
    HostName: ""
    IndicatorLED: "Off"
    LocationIndicatorActive: false
    PowerRestorePolicy: LastState
    Status: &ok {State: Enabled, Health: OK, HealthRollup: OK}
    Boot:
      BootSourceOverrideEnabled: Disabled
      BootSourceOverrideEnabled@Redfish.AllowableValues: [Disabled, Once, Continuous]
      BootSourceOverrideTarget: None
      BootOrder: [Boot0001, Boot0002, Boot0003]
      BootOptions: -> /Systems/<system>/BootOptions
      HttpBootUri: ""
    BootProgress: {LastState: None}
    ProcessorSummary: {Model: Simulated 32-core processor}
    Bios: -> /Systems/<system>/Bios
    SecureBoot: -> /Systems/<system>/SecureBoot
    Processors: -> /Systems/<system>/Processors
    Memory: -> /Systems/<system>/Memory
    EthernetInterfaces: -> /Systems/<system>/EthernetInterfaces
    Storage: -> /Systems/<system>/Storage
    SimpleStorage: -> /Systems/<system>/SimpleStorage
    NetworkInterfaces: -> <self>/NetworkInterfaces
    LogServices: -> <self>/LogServices
    Actions:
      "#ComputerSystem.SetDefaultBootOrder": {target: /redfish/v1<self>/Actions/ComputerSystem.SetDefaultBootOrder}
    Links:
      Chassis: [-> /Chassis/<chassis>]
      ManagedBy: [-> /Managers/<manager>]

  /Systems/<system>/BootOptions:
    "@odata.type": "#BootOptionCollection.BootOptionCollection"
    Name: Boot options
  /Systems/<system>/BootOptions/Boot0001:
    <<: &option {"@odata.type": "#BootOption.v1_0_4.BootOption", Name: Boot option, BootOptionEnabled: true}
    BootOptionReference: Boot0001
    DisplayName: Hard disk
    Alias: Hdd
  /Systems/<system>/BootOptions/Boot0002:
    <<: *option
    BootOptionReference: Boot0002
    DisplayName: PXE on NIC 1
    Alias: Pxe
  /Systems/<system>/BootOptions/Boot0003:
    <<: *option
    BootOptionReference: Boot0003
    DisplayName: Virtual CD
    Alias: Cd

  /Systems/<system>/Bios:
    "@odata.type": "#Bios.v1_2_0.Bios"
    Name: BIOS settings
    Actions:
      "#Bios.ResetBios": {target: /redfish/v1/Systems/<system>/Bios/Actions/Bios.ResetBios}
      "#Bios.ChangePassword": {target: /redfish/v1<self>/Actions/Bios.ChangePassword}
  /Systems/<system>/SecureBoot:
    "@odata.type": "#SecureBoot.v1_1_0.SecureBoot"
    Name: UEFI Secure Boot
    SecureBootEnable: false
    SecureBootMode: UserMode
    Actions:
      "#SecureBoot.ResetKeys":
        target: /redfish/v1/Systems/<system>/SecureBoot/Actions/SecureBoot.ResetKeys
        ResetKeysType@Redfish.AllowableValues: [ResetAllKeysToDefault, DeleteAllKeys, DeletePK]

  /Chassis:
    "@odata.type": "#ChassisCollection.ChassisCollection"
    Name: Chassis
  /Chassis/<chassis>:
    "@odata.type": "#Chassis.v1_25_0.Chassis"
    Name: Chassis
    ChassisType: RackMount
    Manufacturer: <manufacturer>
    Model: <model>
    SKU: SKU-0001
    PartNumber: CHS-0001
    SerialNumber: chassis
    UUID: chassis
    AssetTag: ""
    IndicatorLED: "Off"
    LocationIndicatorActive: false
    PowerState: "Off"
    Status: *ok
    Power: -> /Chassis/<chassis>/Power
    Thermal: -> /Chassis/<chassis>/Thermal
    Assembly: -> <self>/Assembly
    NetworkAdapters: -> <self>/NetworkAdapters
    Links:
      ComputerSystems: [-> /Systems/<system>]
      ManagedBy: [-> /Managers/<manager>]
      ManagersInChassis: [-> /Managers/<manager>]
  /Chassis/<chassis>/Assembly:
    "@odata.type": "#Assembly.v1_4_0.Assembly"
    Name: Assemblies
    Assemblies:
      - "@odata.id": /redfish/v1<self>#/Assemblies/0
        MemberId: "0"
        Name: Chassis
        Model: <model>
        Producer: <manufacturer>
        Vendor: <manufacturer>
        PartNumber: CHS-0001
        SerialNumber: chassis
        PhysicalContext: Chassis
        Status: *ok
  /Chassis/<chassis>/Power:
    "@odata.type": "#Power.v1_7_1.Power"
    Name: Power
    PowerControl:
      - "@odata.id": /redfish/v1/Chassis/<chassis>/Power#/PowerControl/0
        MemberId: "0"
        Name: Chassis power
        PowerConsumedWatts: 320
        PowerCapacityWatts: 1600
    PowerSupplies:
      - "@odata.id": /redfish/v1/Chassis/<chassis>/Power#/PowerSupplies/0
        MemberId: "0"
        Name: Power supply 1
        SerialNumber: supply 1
        <<: &supply
          PowerSupplyType: AC
          PowerCapacityWatts: 800
          LastPowerOutputWatts: 160
          LineInputVoltage: 230
          Status: *ok
      - "@odata.id": /redfish/v1/Chassis/<chassis>/Power#/PowerSupplies/1
        MemberId: "1"
        Name: Power supply 2
        SerialNumber: supply 2
        <<: *supply
  /Chassis/<chassis>/Thermal:
    "@odata.type": "#Thermal.v1_7_1.Thermal"
    Name: Thermal
    Temperatures:
      - "@odata.id": /redfish/v1/Chassis/<chassis>/Thermal#/Temperatures/0
        MemberId: "0"
        Name: Inlet
        SensorNumber: 1
        PhysicalContext: Intake
        ReadingCelsius: 22
        MinReadingRangeTemp: 0
        MaxReadingRangeTemp: 60
        UpperThresholdCritical: 45
        Status: *ok
    Fans:
      - "@odata.id": /redfish/v1/Chassis/<chassis>/Thermal#/Fans/0
        MemberId: "0"
        Name: Fan 1
        PhysicalContext: SystemBoard
        SerialNumber: fan 1
        Reading: 6000
        ReadingUnits: RPM
        MinReadingRange: 0
        MaxReadingRange: 18000
        Status: *ok
