# https://github.com/ironcore-dev/metal-operator/issues/823 : of several managers, the first is StandbyOffline
# https://github.com/opencomputeproject/HWMgmt-OCP-Profiles/issues/131 : BMCs differ in the one restart type that they offer
name: odd-manager
manager: {resetTypes: [ForceRestart]}
resources:
  /Managers/A:
    "@odata.type": "#Manager.v1_19_0.Manager"
    Name: Manager of the accelerators
    ManagerType: AuxiliaryController
    Status: {State: StandbyOffline}
