apiVersion: bmclab/v1
kind: Scenario
name: user-deleted-with-its-bmc
description: Deleting a BMC, its secret or its Endpoint just before its BMCUser, as kubectl delete -f does, leaves no account behind.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: bmc, owner: prod, enroll: unmanaged}
  - {name: secret, owner: prod, enroll: unmanaged}
  - {name: endpoint, owner: prod, enroll: endpoint}
  - {name: kept, owner: prod, enroll: unmanaged}
  - {name: spare, owner: prod, enroll: unmanaged}

steps:
  - each: {bmc: [bmc, secret, endpoint, kept, spare]}
    steps:
      - {include: ../steps/add-user.yaml, with: {bmc: "${each.bmc}", user: "${each.bmc}"}}
  - eventually: {objects: BMCUser, condition: {type: Ready, reason: LoginVerified}, count: 5}
  - eventually: {objects: BMCSecret, match: {metadata: {finalizers: [metal.ironcore.dev/in-use]}}, count: 5, within: 10s}
  - fault: {name: slow, request: {bmc: secret, op: Read, path: /redfish/v1/AccountService*}, hold: true}
  - delete: {object: [BMC/bmc, BMCUser/bmc, BMCSecret/secret, BMCUser/secret, Endpoint/endpoint, BMCUser/endpoint]}
  - delete: {object: [BMC/kept, BMCUser/spare]}

  - name: a BMC whose BMCUser stays does not wait for long, and leaves the account
    eventually: {object: BMC/kept, exists: false, within: 10s}
  - holds: {bmc: kept, match: {accounts: {kept: {enabled: true}}}}
  - name: a slow clean-up is waited for
    holds: {object: BMCSecret/secret, exists: true, for: 1100ms}
  - clear: slow
  - eventually: {objects: BMCUser, count: 1, within: 10s}
  - each: {bmc: [bmc, secret, endpoint]}
    steps:
      - holds: {bmc: "${each.bmc}", match: {accounts: {"${each.bmc}": null}}}
  - eventually: {objects: Endpoint, count: 0, within: 10s}
  - eventually: {object: BMCSecret/secret, exists: false, within: 10s}
  - name: with its last BMCUser, a BMC loses the finalizer
    eventually: {object: BMCSecret/spare, match: {metadata: {finalizers: null}}, within: 10s}
