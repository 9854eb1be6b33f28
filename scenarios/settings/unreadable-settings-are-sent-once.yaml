apiVersion: bmclab/v1
kind: Scenario
name: unreadable-settings-are-sent-once
description: What a BMC will not show is sent once for each value, and a POST is not sent again after a crash.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, profile: dell, firmwareVersion: "7", enroll: unmanaged}]

steps:
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tune}
      spec:
        BMCRef: {name: node}
        version: "7"
        settings: &first {LDAP.1.BindPassword: First-pass-1}
  - eventually: &done
      object: BMCSettings/tune
      expr: object.status.observedGeneration == object.metadata.generation && object.status.state in ['Applied', 'Failed']
  - patch: {object: BMCSettings/tune, merge: {spec: {settings: {LDAP.1.BindPassword: Second-pass-2}}}}
  - eventually: *done
  - name: an earlier value is sent again
    patch: {object: BMCSettings/tune, merge: {spec: {settings: *first}}}
  - eventually: *done
  - holds: {request: {op: WriteManager, applied: true}, count: 3}
  - holds: {object: BMCSettings/tune, match: {status: {state: Applied}}, expr: size(object.status.sent) == 1}

  - name: a body that can be read in part
    patch:
      object: BMCSettings/tune
      merge:
        spec:
          settings:
            PATCH /redfish/v1/Managers/iDRAC.Embedded.1/Oem/Dell/DellAttributes/iDRAC.Embedded.1: >-
              {"Attributes": {"LDAP.1.BindPassword": "First-pass-1", "NTPConfigGroup.1.NTP1": "a"}}
  - eventually: *done
  - holds: {object: BMCSettings/tune, match: {status: {state: Applied}}, expr: size(object.status.sent) == 2}
  - holds: {request: {op: WriteManager}, count: 4}
  - name: it is sent again when the part that can be read has drifted
    fault:
      name: drift
      request: {op: Read, path: /redfish/v1/Managers/iDRAC.Embedded.1/Oem/Dell/DellAttributes/iDRAC.Embedded.1}
      merge: {Attributes: {NTPConfigGroup.1.NTP1: b}}
  - label: {object: BMCSettings/tune, set: {look: again}}
  - eventually: {object: BMCSettings/tune, condition: {type: Ready, reason: SettingsRefused}, within: 10s}
  - holds: {request: {op: WriteManager}, count: 5}
  - clear: drift

  - name: a POST that is answered with an error has a known outcome
    fault: {name: busy, request: {op: Subscribe}, status: 409, times: 1}
  - fault: {name: slow, request: {op: Subscribe}, holdReply: true}
  - patch:
      object: BMCSettings/tune
      merge:
        spec:
          settings:
            POST /redfish/v1/EventService/Subscriptions: '{"Destination": "https://192.0.2.1/alerts", "Protocol": "Redfish"}'
  - eventually: {request: {op: Subscribe, applied: true}}
  - instance: {name: prod, do: kill}
  - clear: slow
  - instance: {name: prod, do: start}
  - eventually: *done
  - holds: {object: BMCSettings/tune, match: {status: {state: Failed}}, condition: {type: Ready, reason: OutcomeUnknown}}
  - holds: {request: {op: Subscribe, applied: true}, count: 1}
  - holds: {request: {op: WriteManager}, count: 5}
  - name: a new spec ends the doubt
    patch: {object: BMCSettings/tune, merge: {spec: {settings: {POST /redfish/v1/EventService/Subscriptions: null}}}}
  - eventually: *done
  - holds: {object: BMCSettings/tune, match: {status: {state: Applied}}}
