apiVersion: bmclab/v1
kind: Scenario
name: bmc-restart-for-settings-is-tracked
description: Settings remember through a crash that they need a restart, ask for one only, and are Applied only once it has worked.
tags: [settings]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, profile: restarting-manager.profile.yaml, firmwareVersion: "7"}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: a refused value needs no restart
    fault: {name: refuse, request: {op: WriteManager}, status: 400, times: 1}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: BMCSettings
      metadata: {name: tune, annotations: {metal.ironcore.dev/operation: allow-in-progress-delete}}
      spec: {BMCRef: {name: node}, version: "7", settings: {WebServer.1.Timeout: "500"}}
  - eventually: {object: BMCSettings/tune, match: {status: {state: Failed}}}
  - holds: {object: BMCSettings/tune, match: {status: {awaitsRestartAfter: null}}}

  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: something-else}}
  - fault: {name: slow, request: {op: WriteManager}, holdReply: true}
  - patch: {object: BMCSettings/tune, merge: {spec: {settings: {WebServer.1.Timeout: "600"}}}}
  - eventually: {request: {op: WriteManager, applied: true}}
  - instance: {name: prod, do: kill}
  - holds: {object: BMCSettings/tune, match: {status: {awaitsRestartAfter: never}}}
  - clear: slow
  - instance: {name: prod, do: start}
  - eventually: {object: BMCSettings/tune, condition: {type: Ready, reason: RestartRequired, message: has another operation}, within: 10s}
  - name: no Server is kept while the settings wait for a person
    eventually: {objects: ServerMaintenance, count: 0, within: 10s}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}

  - fault: {name: no-restart, request: {op: ResetManager}, status: 400}
  - name: free
    annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: null}}
  - eventually: {request: {op: ResetManager}}
  - name: the restart has a maintenance too
    holds: {api: {verb: create, kind: ServerMaintenance}, since: free}
  - eventually: {object: BMCSettings/tune, condition: {type: Ready, reason: RestartRequired, message: not known to have worked}, within: 10s}
  - holds: {request: {op: ResetManager}, count: 1, for: 500ms}
  - clear: no-restart
  - never: {object: BMCSettings/tune, match: {status: {state: Applied}}}
  - annotate: {object: BMC/node, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMCSettings/tune, match: {status: {state: Applied, awaitsRestartAfter: null}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
