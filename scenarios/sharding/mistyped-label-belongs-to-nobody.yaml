apiVersion: bmclab/v1
kind: Scenario
name: mistyped-label-belongs-to-nobody
description: A BMC whose watch-filter label is empty or mistyped is touched by no instance.
tags: [sharding, portable]

instances: [{name: prod}, {name: canary, watchFilter: experimental}]
fleet:
  - {name: rack, owner: prod}
  - {name: spare, owner: canary}
  - {name: stray}

steps:
  - apply:
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMCSecret
        metadata: {name: stray, labels: {metal.ironcore.dev/watch-filter: ""}}
        stringData: {username: "${bmc.stray.username}", password: "${bmc.stray.password}"}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: stray, labels: {metal.ironcore.dev/watch-filter: ""}}
        spec:
          access: {ip: "${bmc.stray.ip}"}
          protocol: {name: Redfish, port: "${bmc.stray.port}"}
          bmcSecretRef: {name: stray}
  - never: {request: {bmc: stray}, for: 1s}
  - label: {object: [BMCSecret/stray, BMC/stray], set: {metal.ironcore.dev/watch-filter: Experimental}}
  - never: {request: {bmc: stray}, for: 1s}
  - never: {api: {object: BMC/stray}}
  - label: {object: [BMCSecret/stray, BMC/stray], set: {metal.ironcore.dev/watch-filter: experimental}}
  - eventually: {request: {from: canary, bmc: stray, op: Read, path: /redfish/v1/Systems*, status: 200}}
