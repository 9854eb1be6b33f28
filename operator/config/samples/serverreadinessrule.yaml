apiVersion: metal.ironcore.dev/v1alpha1
kind: ServerReadinessRule
metadata:
  name: burn-in
spec:
  serverSelector:
    matchLabels: {rack: "2"}
  conditions:
    - {type: BurntIn, requiredStatus: "True"}
  enforcementMode: BootstrapOnly
  taint: {key: example.com/untested, effect: NoBind}
