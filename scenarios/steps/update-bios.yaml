# Makes the BIOSVersion ${with.bmc}, which asks for version 2.2 on the first Server of the BMC of that name.
- apply:
    apiVersion: metal.ironcore.dev/v1alpha1
    kind: BIOSVersion
    metadata: {name: "${with.bmc}"}
    spec:
      serverRef: {name: "${with.bmc}-system-0"}
      version: "2.2"
      image: {URI: "https://images.invalid/bios-2.2.bin"}
      serverMaintenancePolicy: Enforced
