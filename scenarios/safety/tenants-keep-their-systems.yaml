apiVersion: bmclab/v1
kind: Scenario
name: tenants-keep-their-systems
description: A BMC that is applied again gives each claim its own host back, although it lists its systems in another order. An ignored claim switches nothing.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet: [{name: node, owner: prod, systems: 2}]

steps:
  - apply: {apiVersion: metal.ironcore.dev/v1alpha1, kind: ServerClaim, metadata: {name: web}, spec: {image: "os:1", power: On, serverRef: {name: node-system-0}}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Reserved}}
  - eventually: {object: Server/node-system-1, condition: {type: Ready, reason: Available}}
  - name: gone
    delete: {object: BMC/node}
  - eventually: {objects: Server, count: 0}
  - delete: {object: ServerBootConfiguration/default/web}
  - fault:
      name: reversed
      request: {op: Read, path: /redfish/v1/Systems}
      merge: {Members: [{"@odata.id": /redfish/v1/Systems/2}, {"@odata.id": /redfish/v1/Systems/1}]}
  - {include: ../steps/enroll.yaml, with: {bmc: node, as: node}}
  - eventually: {object: Server/node-system-0, match: {spec: {systemUUID: "${bmc.node.uuid}"}}, condition: {type: Ready, reason: Reserved}, within: 10s}
  - eventually: {object: Server/node-system-1, match: {spec: {systemURI: /redfish/v1/Systems/2}}, condition: {type: Ready, reason: Available}, within: 10s}
  - never: {request: {op: Write, path: /redfish/v1/Systems/1*}, since: gone}

  - name: an ignored claim switches nothing
    patch: {object: ServerClaim/default/web, merge: {metadata: {annotations: {metal.ironcore.dev/operation: ignore}}, spec: {power: Off}}}
  - eventually: {object: Server/node-system-0, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.reason == 'Ignored') || object.status.powerState == 'Off'"}
  - holds: {bmc: node, system: 0, match: {power: On}}
  - annotate: {object: ServerClaim/default/web, set: {metal.ironcore.dev/operation: null}}
  - eventually: {bmc: node, system: 0, match: {power: Off}, within: 10s}
