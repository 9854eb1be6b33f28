apiVersion: bmclab/v1
kind: Scenario
name: every-vendor
description: A server of each vendor profile is discovered and serves a claim.
tags: [vendors, portable]

instances: [{name: prod}]
fleet:
  - {name: generic, profile: generic, owner: prod}
  - {name: dell, profile: dell, owner: prod}
  - {name: hpe, profile: hpe, owner: prod}
  - {name: lenovo, profile: lenovo, owner: prod}
  - {name: supermicro, profile: supermicro, owner: prod}
  - {name: openbmc, profile: openbmc, owner: prod}

steps:
  - eventually: {objects: Server, match: {status: {state: Available, powerState: Off}}, count: 6}
  - apply:
      - &claim
        apiVersion: metal.ironcore.dev/v1alpha1
        kind: ServerClaim
        metadata: {name: a}
        spec: {image: "os:1", power: On}
      - {<<: *claim, metadata: {name: b}}
      - {<<: *claim, metadata: {name: c}}
      - {<<: *claim, metadata: {name: d}}
      - {<<: *claim, metadata: {name: e}}
      - {<<: *claim, metadata: {name: f}}
  - eventually: {objects: Server, match: {status: {state: Reserved, powerState: On}}, all: true}
  - holds: {object: Server/dell-system-0, exists: true}
  - delete: {object: BMC/dell}
  - name: the Server goes with its BMC
    eventually: {object: Server/dell-system-0, exists: false}
  - eventually: {bmc: dell, match: {power: On, sessions: 0}}
