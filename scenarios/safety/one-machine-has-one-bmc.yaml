apiVersion: bmclab/v1
kind: Scenario
name: one-machine-has-one-bmc
description: Of two BMCs that are applied together for one machine, one works. So does no later one, by whatever address, until the first is deleted.
tags: [safety]
requires: [reference-behaviour]

instances: [{name: prod, started: false, args: [--event-url=http://192.0.2.1:10001, --event-port=0, --server-resync-interval=1h]}]
fleet: [{name: node, enroll: none}, {name: far, enroll: none}]
faults:
  - {name: slow, request: {bmc: node, op: Login}, hold: true}
  - name: second-address
    request: {bmc: far, op: Read, path: /redfish/v1/Systems/1}
    merge: {UUID: "${bmc.node.uuid}"}

steps:
  - {include: ../steps/enroll.yaml, with: {bmc: node, as: one}}
  - {include: ../steps/enroll.yaml, with: {bmc: node, as: two}}
  - instance: {name: prod, do: start}
  - eventually: {request: {op: Login}}
  - name: neither sees what the other does
    fault: {name: stale, api: {from: prod, verb: watch, kind: [BMC, Server]}, hold: true}
  - clear: slow
  - eventually: {objects: BMC, condition: {type: Ready}, count: 2}
  - holds: {objects: BMC, condition: {type: Ready, reason: Conflict, message: stands for the same machine}, count: 1}
  - clear: stale
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Reserved}, any: true}
  - save: {as: server, object: ServerClaim/default/web, expr: object.spec.serverRef.name}
  - save: {as: first, object: "Server/${saved.server}", expr: object.spec.bmcRef.name}

  - name: running
    apply:
      - {apiVersion: metal.ironcore.dev/v1alpha1, kind: BMCSecret, metadata: {name: wrong}, stringData: {username: admin, password: Not-the-1-password}}
      - apiVersion: metal.ironcore.dev/v1alpha1
        kind: BMC
        metadata: {name: spelling}
        spec: {access: {ip: "::ffff:${bmc.node.ip}"}, protocol: {name: Redfish, port: "${bmc.node.port}"}, bmcSecretRef: {name: wrong}}
  - {include: ../steps/enroll.yaml, with: {bmc: far, as: far}}
  - {include: ../steps/add-user.yaml, with: {bmc: far, user: robot}}
  - eventually: {objects: BMC, expr: "object.status.conditions.exists(c, c.type == 'Ready' && c.reason != 'NotFound')", count: 4}
  - holds: {objects: BMC, condition: {type: Ready, reason: Conflict}, count: 3}
  - eventually: {object: BMCUser/robot, condition: {type: Ready, reason: WaitingForBMC}}
  - never: {request: {bmc: far, op: Write}}
  - never: {request: {bmc: node, op: Login}, since: running}

  - name: handed over
    delete: {object: [BMCUser/robot, BMC/far, BMC/spelling]}
  - eventually: {objects: BMC, count: 2}
  - delete: {object: "BMC/${saved.first}"}
  - name: the claim gets its Server back, under the same name
    eventually:
      object: Server/${saved.server}
      expr: object.spec.bmcRef.name != '${saved.first}'
      condition: {type: Ready, reason: Reserved}
      within: 15s
  - never: {objects: Server, count: {min: 2}}
  - never: {request: {op: [Power, SetBoot]}, since: running}
