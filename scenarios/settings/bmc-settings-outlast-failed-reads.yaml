apiVersion: bmclab/v1
kind: Scenario
name: bmc-settings-outlast-failed-reads
description: Whichever read of a BMC fails, its settings conclude nothing from it, and are written once when it answers again.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - &dell {name: attributes, owner: prod, profile: dell, firmwareVersion: "7", enroll: unmanaged}
  - {<<: *dell, name: staged}
  - {<<: *dell, name: registry}
  - {<<: *dell, name: read-back}
  - {<<: *dell, name: patch, profile: generic}
  - {<<: *dell, name: tag, profile: generic}
  - {<<: *dell, name: post, profile: generic}

steps:
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 7}
  - fault: {name: attributes, request: &attributes {bmc: attributes, op: Read, path: /redfish/v1/Managers/*/DellAttributes/iDRAC.Embedded.1}, status: 500}
  - fault: {name: staged, request: {bmc: staged, op: Read, path: /redfish/v1/Managers/*/DellAttributes/*/Settings}, status: 500, times: 1}
  - fault: {name: registry, request: {bmc: registry, op: Read, path: /redfish/v1/Registries/*/Registry}, status: 500}
  - fault: {name: patch, request: &protocol {bmc: patch, op: Read, path: /redfish/v1/Managers/BMC/NetworkProtocol}, status: 500}
  - name: the first read is to compare, and the second for the tag
    fault: {name: tag, request: {<<: *protocol, bmc: tag}, status: 500, skip: 1}
  - fault: {name: post, request: {bmc: post, op: Read, path: /redfish/v1/EventService/Subscriptions}, status: 500}
  - fault: {name: slow, request: {bmc: [staged, read-back], op: WriteManager}, holdReply: true}
  - apply:
      - &settings
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSettings
        metadata: {name: attributes}
        spec: &ntp {BMCRef: {name: attributes}, version: "7", settings: {NTPConfigGroup.1.NTP1: a, Time.1.TimeZoneOffset: "60"}}
      - {<<: *settings, metadata: {name: staged}, spec: {<<: *ntp, BMCRef: {name: staged}}}
      - {<<: *settings, metadata: {name: registry}, spec: {<<: *ntp, BMCRef: {name: registry}}}
      - {<<: *settings, metadata: {name: read-back}, spec: {<<: *ntp, BMCRef: {name: read-back}}}
      - <<: *settings
        metadata: {name: patch}
        spec: &patch {BMCRef: {name: patch}, version: "7", settings: {PATCH /redfish/v1/Managers/BMC/NetworkProtocol: '{"NTP": {"NTPServers": ["a"]}}'}}
      - {<<: *settings, metadata: {name: tag}, spec: {<<: *patch, BMCRef: {name: tag}}}
      - <<: *settings
        metadata: {name: post}
        spec:
          BMCRef: {name: post}
          version: "7"
          settings: {POST /redfish/v1/EventService/Subscriptions: '{"Destination": "https://192.0.2.1/alerts"}'}
  - eventually: {request: {bmc: [staged, read-back], op: WriteManager}, count: 2}
  - holds: {object: BMCSettings/staged, condition: &failing {type: Ready, reason: InternalServerError}}
  - fault: {name: read-back, request: {<<: *attributes, bmc: [staged, read-back]}, status: 500}
  - clear: slow
  - eventually: {objects: BMCSettings, condition: {type: Ready}, count: 7}
  - holds: {objects: BMCSettings, condition: *failing, count: 7}
  - holds: {request: {op: Write}, count: 2}
  - never: {objects: BMCSettings, expr: "object.status.state in ['Applied', 'Failed']", any: true}
  - clear: attributes
  - clear: registry
  - clear: read-back
  - clear: patch
  - clear: tag
  - clear: post
  - eventually: {objects: BMCSettings, match: {status: {state: Applied}}, count: 7, within: 10s}
  - holds: {request: {op: Write}, count: 7}
