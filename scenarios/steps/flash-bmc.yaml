# Makes the BMCVersion ${with.bmc}, which wants 9.2 on that BMC.
- apply:
    apiVersion: metal.ironcore.dev/v1alpha1
    kind: BMCVersion
    metadata: {name: "${with.bmc}"}
    spec:
      bmcRef: {name: "${with.bmc}"}
      version: "9.2"
      image: {URI: "http://images.invalid/bmc-9.2.bin"}
      serverMaintenancePolicy: Enforced
