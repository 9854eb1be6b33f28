apiVersion: bmclab/v1
kind: Scenario
name: unseen-host-keeps-its-bmc-running
description: A failing BMC is not restarted while it may have an unmanaged host, whether the cache lacks that host or the API server does not say.
tags: [api-server, unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--bmc-failure-reset-delay=1ms]}]
fleet:
  - {name: declared, owner: prod}
  - {name: contested, owner: prod}
  - {name: noted, owner: prod}
  - {name: external, owner: prod}
  - {name: plain, owner: prod}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 5}
  - annotate: {object: Server/contested-system-0, set: {metal.ironcore.dev/unmanaged-by: gone}}
  - annotate: {object: BMC/noted, set: {metal.ironcore.dev/unmanaged-systems: /redfish/v1/Systems/2}}
  - patch: {object: BMC/external, merge: {spec: {serverLifecycle: External}}}
  - eventually: {object: Server/contested-system-0, condition: {type: Ready, reason: Conflict}}
  - eventually: {object: BMC/external, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.observedGeneration == 2)"}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: UnmanagedServer}, hold: true}
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: UnmanagedServer, metadata: {name: legacy}, spec: {bmcRef: {name: declared}}}
  - fault: {name: unread, api: {from: prod, verb: list, kind: UnmanagedServer}, status: 500}
  - name: outage
    fault: {name: failing, request: {op: Read, path: /redfish/v1/Managers/*}, status: 500}
  - label: {object: [BMC/declared, BMC/contested, BMC/noted, BMC/external, BMC/plain], set: {pass: another}}
  - eventually: {objects: BMC, condition: {type: Ready, status: False}, count: 5}
  - eventually: {request: {bmc: declared, op: Read, path: /redfish/v1/Managers/*}, since: outage, count: {min: 4}}
  - never: {object: BMC/declared, match: {status: {state: Pending}}, since: outage}
  - eventually: {request: {bmc: plain, op: Read, path: /redfish/v1/Managers/*}, since: outage, count: {min: 4}}
  - never: {objects: BMC, match: {status: {state: Pending}}, any: true, since: outage}
  - name: answered
    clear: unread
  - eventually: {object: BMC/plain, condition: {type: Reset}}
  - never: &restarted {objects: BMC, condition: {type: Reset}, count: {min: 2}, for: 500ms}
  - eventually: {api: {verb: list, kind: UnmanagedServer}, since: answered, count: {min: 9}}
  - never: {<<: *restarted, for: 0s}
