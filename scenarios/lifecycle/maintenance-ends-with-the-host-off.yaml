apiVersion: bmclab/v1
kind: Scenario
name: maintenance-ends-with-the-host-off
description: After a maintenance, an unclaimed server is discovered from the start, and only once its BMC confirms that it is off.
tags: [lifecycle]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h, --power-polling-timeout=1h]}]
fleet: [{name: node, owner: prod, power: On}]

steps:
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: WaitingForRegistration}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerMaintenance
      metadata: {name: repair}
      spec: {serverRef: {name: node-system-0}}
  - eventually: {object: ServerMaintenance/default/repair, match: {status: {state: InMaintenance}}}
  - name: end
    fault: {name: deaf, request: {op: Power}, status: 204}
  - delete: {object: ServerMaintenance/default/repair}
  - holds: &waiting {object: Server/node-system-0, match: {status: {state: Maintenance}}, since: end, for: 2s}
  - eventually: {request: {op: Power}}
  - holds: {<<: *waiting, for: 1s}
  - clear: deaf
  - host: {bmc: node, do: powerOff}
  - eventually: {object: Server/node-system-0, condition: {type: Ready, reason: Available}}
  - name: the first discovery's configuration, with its deadline, is not used again
    holds: {api: {verb: create, kind: ServerBootConfiguration, status: 201}, count: 2}
