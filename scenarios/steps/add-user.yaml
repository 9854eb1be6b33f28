# Makes the BMCUser ${with.user}, for an account of that name on the BMC ${with.bmc}.
- apply:
    apiVersion: metal.ironcore.dev/v1alpha1
    kind: BMCUser
    metadata: {name: "${with.user}"}
    spec: {userName: "${with.user}", roleID: Administrator, bmcRef: {name: "${with.bmc}"}}
