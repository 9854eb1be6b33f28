# Makes the BMC ${with.as} at the address of the simulated ${with.bmc}, with a BMCSecret of its own.
- apply:
    - apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSecret
      metadata: {name: "${with.as}"}
      stringData: {username: "${bmc.${with.bmc}.username}", password: "${bmc.${with.bmc}.password}"}
    - apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMC
      metadata: {name: "${with.as}"}
      spec:
        access: {ip: "${bmc.${with.bmc}.ip}"}
        protocol: {name: Redfish, port: "${bmc.${with.bmc}.port}"}
        bmcSecretRef: {name: "${with.as}"}
