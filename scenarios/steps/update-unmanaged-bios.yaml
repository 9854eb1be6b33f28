# Makes the BIOSVersion ${with.host}, which asks for version 2.2 on the unmanaged host of that name.
- apply:
    apiVersion: metal.ironcore.dev/v1alpha1
    kind: BIOSVersion
    metadata: {name: "${with.host}"}
    spec:
      unmanagedServerRef: {name: "${with.host}"}
      version: "2.2"
      image: {URI: "https://images.invalid/bios-2.2.bin"}
