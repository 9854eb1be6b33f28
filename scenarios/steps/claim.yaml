# Makes the claim ${with.claim}, for any server.
- apply:
    apiVersion: metal.ironcore.dev/v1alpha1
    kind: ServerClaim
    metadata: {name: "${with.claim}"}
    spec: {image: "os:1", power: On}
