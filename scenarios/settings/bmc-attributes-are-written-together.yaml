apiVersion: bmclab/v1
kind: Scenario
name: bmc-attributes-are-written-together
description: The attributes of one resource go in one request, with their types, and apart from any other request.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: staging, owner: prod, profile: dell, firmwareVersion: "7", enroll: unmanaged}
  - {name: direct, owner: prod, profile: dell, firmwareVersion: "7", enroll: unmanaged}
faults:
  - {name: direct, request: &attributes {bmc: direct, op: Read, path: /redfish/v1/Managers/*/DellAttributes/iDRAC.Embedded.1}, merge: {"@Redfish.Settings": null}}

steps:
  - apply:
      - &settings
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: staging}
        spec: &spec
          BMCRef: {name: staging}
          version: "7"
          settings:
            NTPConfigGroup.1.NTP1: a
            PATCH /redfish/v1/Managers/iDRAC.Embedded.1/Oem/Dell/DellAttributes/iDRAC.Embedded.1: >-
              {"Attributes": {"LDAP.1.BindPassword": "First-pass-1"}}
            Time.1.TimeZoneOffset: "60"
      - {<<: *settings, metadata: {name: direct}, spec: {<<: *spec, BMCRef: {name: direct}}}
  - eventually: {objects: BMCSettings, expr: "object.status.state in ['Applied', 'Failed']", count: 2}
  - holds: {objects: BMCSettings, match: {status: {state: Applied}}, count: 2}
  - holds:
      request:
        bmc: staging
        method: PATCH
        path: /redfish/v1/Managers/*/Settings
        body: {Attributes: &both {NTPConfigGroup.1.NTP1: a, Time.1.TimeZoneOffset: 60}, "@Redfish.SettingsApplyTime": {ApplyTime: Immediate}}
      count: 1
  - holds: {request: {<<: *attributes, op: WriteManager, body: {Attributes: *both, "@Redfish.SettingsApplyTime": null}}, count: 1}
  - holds: {request: {op: WriteManager}, count: 4}
