# Makes the BIOSVersion ${with.bmc}, which wants 9.1 on that BMC's Server, from the file ${with.image}.
- apply:
    apiVersion: metal.ironcore.dev/v1alpha1
    kind: BIOSVersion
    metadata: {name: "${with.bmc}"}
    spec:
      serverRef: {name: "${with.bmc}-system-0"}
      version: "9.1"
      image: {URI: "http://images.invalid/${with.image}"}
      serverMaintenancePolicy: Enforced
