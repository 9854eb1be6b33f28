apiVersion: bmclab/v1
kind: Scenario
name: blades-without-identity-keep-their-servers
description: Two blades report a UUID of zeros. The Server of one does not pass for that of the other.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, systems: 2}]
faults:
  - {name: first, request: {op: Read, path: /redfish/v1/Systems/1}, merge: &zeros {UUID: 00000000-0000-0000-0000-000000000000}}
  - {name: second, request: {op: Read, path: /redfish/v1/Systems/2}, merge: *zeros}

steps:
  - eventually: {objects: Server, condition: {type: Ready}, count: 2}
  - save: {as: old, object: Server/node-system-1, expr: object.metadata.uid}
  - delete: {object: Server/node-system-1}
  - eventually: {object: Server/node-system-1, expr: "object.metadata.uid != '${saved.old}'", within: 10s}
  - holds: {object: Server/node-system-1, match: {spec: {systemURI: /redfish/v1/Systems/2}}}
