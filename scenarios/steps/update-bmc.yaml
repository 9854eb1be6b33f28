# Makes the BMCVersion ${with.bmc}, which asks for version 7.1 on the BMC of that name.
- apply:
    apiVersion: metal.ironcore.dev/v1alpha1
    kind: BMCVersion
    metadata: {name: "${with.bmc}"}
    spec:
      bmcRef: {name: "${with.bmc}"}
      version: "7.1"
      image: {URI: "https://images.invalid/bmc-7.1.bin"}
      serverMaintenancePolicy: Enforced
