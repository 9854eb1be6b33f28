# https://github.com/openstack/sushy/blob/820c32f22c/releasenotes/notes/idrac10-settings-resource-c18e754c661a7056.yaml :
# iDRAC 10 has its boot override values on the settings object only
name: target-on-settings
extends: dell
boot: {settings: /Systems/<system>/Settings}
rules:
  - name: hidden
    request: {method: GET, path: /redfish/v1/Systems/System.Embedded.1}
    merge: {Boot: {BootSourceOverrideTarget: null, BootSourceOverrideTarget@Redfish.AllowableValues: null}}
