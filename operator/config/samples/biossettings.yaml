apiVersion: metal.ironcore.dev/v1alpha1
kind: BIOSSettings
metadata:
  name: rack2-01
spec:
  unmanagedServerRef: {name: rack2-01} # or serverRef
  version: 1.8.2
  settingsFlow:
    - name: cpu
      priority: 1
      settings: {ProcTurboMode: Disabled}
