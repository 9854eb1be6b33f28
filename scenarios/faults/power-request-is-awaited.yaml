apiVersion: bmclab/v1
kind: Scenario
name: power-request-is-awaited
description: Until a power request takes effect or is overdue, the old power state proves nothing and no other request is sent.
tags: [faults]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h, --power-polling-timeout=1h]}]
fleet: [{name: node, owner: prod}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: claim
    fault: {name: locked, request: {op: SetBoot}, status: 400}
  - fault: {name: busy, request: {op: Power}, status: 500, times: 1}
  - fault: {name: deaf, request: {op: Power}, status: 204}
  - {include: ../steps/claim.yaml, with: {claim: web}}
  - eventually: {request: {op: SetBoot, status: 400}}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, message: the BMC answered}}
  - name: without its network boot, the host would start what is on its disk
    never: {request: {op: Power}, since: claim, for: 500ms}
  - clear: locked
  - eventually: {object: Server/node-system-0, condition: {type: PoweringOn, status: True}}
  - holds:
      object: Server/node-system-0
      match: {spec: {power: On, bootConfigurationRef: {namespace: default, name: web}}}
      condition: {type: Ready, status: False, reason: WaitingForPowerOn}

  - patch: {object: ServerClaim/default/web, merge: {spec: {power: Off}}}
  - eventually: {object: Server/node-system-0, match: {spec: {power: Off}}}
  - name: the host may yet come on
    never: {object: Server/node-system-0, condition: {type: Ready, status: True, reason: Reserved}, for: 750ms}
  - patch:
      object: Server/node-system-0
      merge:
        status:
          conditions: [{type: PoweringOn, status: True, reason: ServerPowerOn, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]
  - eventually:
      object: Server/node-system-0
      condition: {type: Ready, status: True, reason: Reserved}
      expr: "!object.status.conditions.exists(c, c.type == 'PoweringOn')"
  - name: only the request that failed was sent again
    holds: {request: {op: Power}, since: claim, count: 2}
