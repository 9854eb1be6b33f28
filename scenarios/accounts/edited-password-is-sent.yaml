apiVersion: bmclab/v1
kind: Scenario
name: edited-password-is-sent
description: A new password in the same BMCSecret reaches the BMC, and other edits of that secret send nothing.
tags: [accounts]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: given}, stringData: {password: First-pass-1}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCUser
        metadata: {name: robot}
        spec: {userName: robot, roleID: ReadOnly, bmcRef: {name: node}, bmcSecretRef: {name: given}}
  - eventually: &ready {object: BMCUser/robot, condition: {type: Ready, reason: LoginVerified}}
  - label: {object: BMCSecret/given, set: {team: robots}}
  - holds: {request: {op: WriteAccount}, count: 1, for: 500ms}

  - fault: {name: busy, request: {op: WriteAccount}, status: 500}
  - patch: {object: BMCSecret/given, merge: {stringData: {password: Second-pass-2}}}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: InternalServerError}, within: 10s}
  - clear: busy
  - eventually: *ready
  - holds: {request: {op: WriteAccount, applied: true}, count: 2}
