apiVersion: bmclab/v1
kind: Scenario
name: discovery-claim-and-release
description: A server is discovered, serves a claim, and is Available again only once its BMC confirms that it is off.
tags: [core, lifecycle, sweep, portable]

instances: [{name: prod}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually:
      object: Server/node-system-0
      match: {status: {state: Available, powerState: Off, networkInterfaces: [{name: eth0}]}}
      expr: size(object.status.processors) > 0 && size(object.status.storages) > 0
  - eventually: {objects: ServerBootConfiguration, count: 0}
  - eventually: {objects: Secret, count: 0}
  - include: ../steps/reserve-node.yaml
  - holds: {object: ServerBootConfiguration/default/web, match: {spec: {image: "os:1"}}}
  - holds: {bmc: node, match: {power: On}}
  - refused:
      patch: {object: ServerClaim/default/web, merge: {spec: {serverRef: {name: other}}}}
      message: serverRef is immutable
  - fault: {name: deaf, request: {op: Power}, status: 503}
  - delete: {object: ServerClaim/default/web}
  - eventually: {object: ServerClaim/default/web, exists: false}
  - eventually: {request: {op: Power, status: 503}}
  - holds: {object: Server/node-system-0, match: {status: {state: Reserved}}, for: 1s}
  - clear: deaf
  - eventually: {object: Server/node-system-0, match: {spec: {serverClaimRef: null}, status: {state: Available}}}
  - holds: {bmc: node, match: {power: Off}}
