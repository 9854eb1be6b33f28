apiVersion: bmclab/v1
kind: Scenario
name: unknown-certificate-gets-no-password
description: An instance that does not trust a certificate sends nothing over it, unless it is told to skip the check.
tags: [faults]
requires: [reference-behaviour]

instances:
  - {name: wary, env: &no-authority {BMC_CA_FILE: "", SSL_CERT_FILE: ""}}
  - {name: trusting, watchFilter: trusting, env: *no-authority, args: [--skip-cert-validation]}
  - {name: pinned, watchFilter: pinned, env: {SSL_CERT_FILE: ""}}
fleet:
  - {name: unknown, owner: wary, unreached: true}
  - {name: unchecked, owner: trusting, enroll: unmanaged}
  - {name: known, owner: pinned, enroll: unmanaged}

steps:
  - eventually: {objects: BMC, condition: {type: Ready}, count: 3}
  - never: {request: {bmc: unknown, op: [Read, Login]}}
  - holds: {object: BMC/unknown, condition: {type: Ready, reason: ConnectionFailed, message: certificate}}
  - holds: {objects: BMC, condition: {type: Ready, status: True}, count: 2}
