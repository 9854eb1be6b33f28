apiVersion: bmclab/v1
kind: Scenario
name: restart-over-ssh-says-what-is-missing
description: A restart goes over SSH when Redfish fails or someone asks, and only with a console, a known vendor and a known key.
tags: [bmc]
requires: [reference-behaviour]

instances: [{name: prod}]
fleet:
  - {name: generic, owner: prod, enroll: unmanaged}
  - {name: proxied, owner: prod, enroll: unmanaged}
  - {name: dell, owner: prod, enroll: unmanaged, profile: dell}

steps:
  - eventually: {objects: BMC, condition: {type: Ready, status: True}, count: 3}
  - name: a request that may have been carried out is not repeated over SSH
    fault: {name: gateway, request: {bmc: proxied, op: ResetManager}, status: 502}
  - annotate: {object: BMC/proxied, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {request: {op: ResetManager}}
  - eventually: {object: BMC/proxied, condition: {type: Ready, status: True}}
  - holds: {object: BMC/proxied, condition: {type: Reset, reason: OutcomeUnknown}}

  - fault: {name: broken, request: {op: ResetManager}, status: 500}
  - annotate: {object: BMC/generic, set: {metal.ironcore.dev/operation: graceful-restart-bmc}}
  - eventually: {object: BMC/generic, condition: {type: Reset, status: False}}
  - holds: {object: BMC/generic, condition: {type: Reset, reason: Refused, message: spec.consoleProtocol does not name it}}

  - patch:
      object: BMC/dell
      merge:
        metadata: &force {annotations: {metal.ironcore.dev/operation: force-ssh-reset-bmc}}
        spec: {consoleProtocol: {name: IPMI, port: "${bmc.dell.port}"}}
  - eventually: {object: BMC/dell, condition: {type: Reset, status: False}}
  - holds: {object: BMC/dell, condition: {type: Reset, reason: Refused, message: spec.consoleProtocol does not name it}}
  - name: a BMC that fails to show its manager is not waited for
    fault: {name: wedged, request: {bmc: dell, op: Read}, status: 500}
  - patch:
      object: BMC/dell
      merge:
        metadata: {annotations: {metal.ironcore.dev/operation: graceful-restart-bmc}}
        spec: {consoleProtocol: {name: SSH}}
  - eventually: {object: BMC/dell, match: {metadata: {annotations: null}}, condition: {type: Reset, status: False}, within: 10s}
  - holds: {object: BMC/dell, condition: {type: Reset, reason: Refused, message: without --bmc-ssh-known-hosts}}

  - name: Redfish need not answer for that
    fault: {name: away, request: {bmc: generic, op: Read}, drop: true}
  - patch: {object: BMC/generic, merge: {metadata: *force, spec: {consoleProtocol: {name: SSHLenovo, port: "${bmc.generic.port}"}}}}
  - eventually: {object: BMC/generic, match: {metadata: {annotations: null}}, condition: {type: Reset, status: False}}
  - holds: {object: BMC/generic, condition: {type: Reset, reason: Refused, message: no SSH command is known}}
  - holds: {request: {bmc: [generic, dell], op: ResetManager}, count: 1}
