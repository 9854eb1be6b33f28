apiVersion: bmclab/v1
kind: Scenario
name: bmc-says-what-needs-a-restart
description: A reply can ask for a restart of the BMC. A value that it has staged is not sent again, and must be in force afterwards.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, profile: dell, firmwareVersion: "7", enroll: unmanaged}]

steps:
  - name: this message is about the host
    fault:
      name: host
      request: {op: WriteManager}
      merge: {"@Message.ExtendedInfo": [{MessageId: iLO.2.15.SystemResetRequired}]}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tune, annotations: {metal.ironcore.dev/operation: allow-in-progress-update}}
      spec: {BMCRef: {name: node}, version: "7", settings: {NTPConfigGroup.1.NTP1: a}}
  - eventually: &done
      object: BMCSettings/tune
      expr: >-
        object.status.observedGeneration == object.metadata.generation && object.status.conditions.exists(c,
        c.type == 'Ready' && c.observedGeneration == object.metadata.generation && c.reason != 'WaitingForBMC')
  - holds: {object: BMCSettings/tune, match: {status: {state: Applied}}}
  - clear: host

  - fault: {name: manager, request: {op: WriteManager}, merge: {"@Message.ExtendedInfo": [{MessageId: Base.1.16.ResetRequired}]}}
  - patch: {object: BMCSettings/tune, merge: {spec: {settings: {NTPConfigGroup.1.NTP1: b}}}}
  - eventually: *done
  - holds: &required {object: BMCSettings/tune, match: {status: {state: InProgress}}, condition: {type: Ready, reason: RestartRequired}}
  - annotate: &restart {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMCSettings/tune, match: {status: {state: Applied}}}
  - holds: {object: BMC/node, condition: {type: Reset, reason: ResetComplete}}

  - fault:
      name: staged
      request: {op: Read, path: /redfish/v1/Managers/*/DellAttributes/*/Settings}
      merge: {Attributes: {NTPConfigGroup.1.NTP1: c}}
  - patch: {object: BMCSettings/tune, merge: {spec: {settings: {NTPConfigGroup.1.NTP1: c}}}}
  - eventually: *done
  - holds: *required
  - annotate: *restart
  - eventually: {object: BMCSettings/tune, expr: "object.status.state != 'InProgress'"}
  - holds:
      object: BMCSettings/tune
      match: {status: {state: Failed, failedAttempts: 1}}
      condition: {type: Ready, reason: UnknownPendingSettingState}
  - holds: {request: {op: WriteManager}, count: 2}

  - name: the registry is read again for new firmware only
    holds: {request: &registry {op: Read, path: /redfish/v1/Registries/*/Registry}, count: 1}
  - fault: {name: updated, request: {op: Read, path: /redfish/v1/Managers/iDRAC.Embedded.1}, merge: {FirmwareVersion: "8"}}
  - patch: {object: BMCSettings/tune, merge: {spec: {settings: {NTPConfigGroup.1.NTP1: d}}}}
  - eventually: *done
  - holds: {object: BMCSettings/tune, condition: {type: Ready, reason: VersionUpdatePending}}
  - holds: {request: *registry, count: 2}
