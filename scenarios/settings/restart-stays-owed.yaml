apiVersion: bmclab/v1
kind: Scenario
name: restart-stays-owed
description: A restart that settings need outlasts an edit, a refusal and a lost reply, and only that restart holds their deletion up.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, profile: restarting-manager.profile.yaml, firmwareVersion: "7", enroll: unmanaged}]

steps:
  - apply: &settings
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tune, annotations: {metal.ironcore.dev/operation: allow-in-progress-delete}}
      spec: {BMCRef: {name: node}, version: "7", settings: {LDAP.1.BindPassword: First-pass-1}}
  - eventually: {object: BMCSettings/tune, match: {status: {state: Applied}}}
  - name: a reply asks for a restart, which no read will show
    fault: {name: needed, request: {op: WriteManager}, merge: {"@Message.ExtendedInfo": [{MessageId: Base.1.16.ResetRequired}]}, times: 1}
  - patch: {object: BMCSettings/tune, merge: {spec: {settings: {NTPConfigGroup.1.NTP1: a}}}}
  - eventually: &required {object: BMCSettings/tune, condition: {type: Ready, reason: RestartRequired}}
  - name: owed
    fault: {name: refuse, request: {op: WriteManager}, status: 400, times: 1}
  - patch: {object: BMCSettings/tune, merge: {spec: {settings: {WebServer.1.Timeout: "600"}}}}
  - eventually: {object: BMCSettings/tune, match: {status: {state: Failed}}}
  - patch: {object: BMCSettings/tune, merge: {spec: {settings: {WebServer.1.Timeout: null}}}}
  - eventually: {object: BMCSettings/tune, match: {status: {observedGeneration: 4}}}
  - holds: *required
  - name: a restart that may not have happened
    fault: {name: lossy, request: {op: ResetManager}, drop: true, times: 1}
  - annotate: &restart {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMCSettings/tune, condition: {type: Ready, reason: RestartRequired, message: not known to have worked}, within: 10s}
  - never: {object: BMCSettings/tune, match: {status: {state: Applied}}, since: owed}
  - name: a restart that is asked for, and not yet sent, holds the deletion up
    fault: {name: recording, api: &record {from: prod, verb: update, kind: BMC}, hold: true}
  - annotate: *restart
  - eventually: {object: BMCSettings/tune, condition: {type: Ready, message: the BMC is restarting}, within: 10s}
  - eventually: {api: *record, since: "a restart that is asked for, and not yet sent, holds the deletion up"}
  - delete: {object: BMCSettings/tune}
  - holds: {object: BMCSettings/tune, exists: true, for: 500ms}
  - clear: recording
  - eventually: {object: BMCSettings/tune, exists: false}
  - name: someone else's restart does not
    apply: {<<: *settings, spec: {BMCRef: {name: node}, version: "7", settings: {NTPConfigGroup.1.NTP1: a}}}
  - eventually: {object: BMCSettings/tune, match: {status: {state: Applied}}}
  - fault: {name: slow-to-go, request: {op: ResetManager}, status: 204}
  - annotate: *restart
  - eventually: {object: BMC/node, condition: {type: Reset, status: True}}
  - delete: {object: BMCSettings/tune}
  - eventually: {object: BMCSettings/tune, exists: false, within: 10s}
