apiVersion: bmclab/v1
kind: Scenario
name: any-sign-stops-an-automatic-restart
description: A failing BMC is not restarted while there is any one sign of an unmanaged host, or no way to look for one.
tags: [unmanaged]
requires: [reference-behaviour]

instances: [{name: prod, args: [--bmc-failure-reset-delay=1s]}]
fleet:
  - {name: external, owner: prod}
  - {name: noted, owner: prod}
  - {name: contested, owner: prod}
  - {name: unseen, owner: prod}
  - {name: inline, owner: prod}
  - {name: hiccup, owner: prod}
  - {name: plain, owner: prod}
# These systems get no Server, so that one sign cannot bring another about.
faults: [{name: baseboard, request: {op: Read, path: /redfish/v1/Systems/1}, merge: {Boot: null}}]

steps:
  - eventually: {objects: BMC, condition: {type: Ready, status: True}, count: 7}
  - patch: {object: BMC/external, merge: {spec: {serverLifecycle: External}}}
  - annotate: {object: BMC/noted, set: {metal.ironcore.dev/unmanaged-systems: /redfish/v1/Systems/1}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: Server
      metadata: {name: contested, annotations: {metal.ironcore.dev/unmanaged-by: gone}}
      spec: {systemUUID: "${bmc.contested.uuid}", bmcRef: {name: contested}}
  - eventually: {object: Server/contested, condition: {type: Ready, reason: Conflict}}
  - fault: {name: stale, api: {from: prod, verb: watch, kind: UnmanagedServer}, hold: true}
  - apply:
      - &host {apiVersion: metal.ironcore.dev/v1alpha1, kind: UnmanagedServer, metadata: {name: unseen}, spec: {bmcRef: {name: unseen}}}
      - <<: *host
        metadata: {name: inline}
        spec: {bmc: {address: "${bmc.inline.ip}", protocol: {name: Redfish, port: "${bmc.inline.port}"}, bmcSecretRef: {name: inline}}}
  - name: one error is no outage, however long the BMC has been starting
    fault: {name: hiccup, request: &hiccup {bmc: hiccup, op: Read, path: /redfish/v1/Managers/BMC}, status: 500, skip: 7, times: 1}
  - fault: {name: starting, request: *hiccup, merge: {Status: {State: Starting}}}
  - fault:
      name: failing
      request: {bmc: [external, noted, contested, unseen, inline], op: Read, path: /redfish/v1/Managers/BMC}
      status: 500
  - label: {object: [BMC/external, BMC/noted, BMC/contested, BMC/unseen, BMC/inline, BMC/hiccup], set: {look: again}}
  - eventually: {request: {bmc: [unseen, inline], status: 500}, count: {min: 14}}
  - eventually: {request: {<<: *hiccup, status: 500}}
  - name: over
    eventually: {request: *hiccup, since: over}
  - never: &restarted {objects: BMC, condition: {type: Reset}, any: true}
  - fault: {name: blind, api: {from: prod, verb: list, kind: UnmanagedServer}, status: 500}
  - fault: {name: plain, request: {bmc: plain, op: Read, path: /redfish/v1/Managers/BMC}, status: 500}
  - label: {object: BMC/plain, set: {look: again}}
  - eventually: {request: {bmc: plain, status: 500}, count: {min: 7}}
  - never: *restarted
  - clear: blind
  - eventually: {object: BMC/plain, condition: {type: Reset}}
  - holds: {objects: BMC, condition: {type: Reset}, count: 1}
