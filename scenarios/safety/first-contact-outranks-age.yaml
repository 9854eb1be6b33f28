apiVersion: bmclab/v1
kind: Scenario
name: first-contact-outranks-age
description: An older UnmanagedServer reaches its host late, and does not take it from the one that is at work there.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, enroll: unmanaged}]

steps:
  - eventually: {object: UnmanagedServer/node, condition: {type: Ready, status: True}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: UnmanagedServer
      metadata: {name: older}
      spec: {bmc: {address: "${bmc.node.ip}", protocol: {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: late}}}
  - delete: {object: UnmanagedServer/node}
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: UnmanagedServer, metadata: {name: younger}, spec: {bmcRef: {name: node}}}
  - eventually: {object: UnmanagedServer/younger, condition: {type: Ready, status: True}}
  - eventually: {object: UnmanagedServer/older, condition: {type: Ready, reason: NotFound}}
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: late}, stringData: {username: "${bmc.node.username}", password: "${bmc.node.password}"}}
  - eventually: {object: UnmanagedServer/older, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.reason != 'NotFound')"}
  - holds: {object: UnmanagedServer/older, condition: {type: Ready, reason: Conflict, message: UnmanagedServer "younger"}}
