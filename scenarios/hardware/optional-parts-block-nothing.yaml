apiVersion: bmclab/v1
kind: Scenario
name: optional-parts-block-nothing
description: A drive, a storage, a light or a boot order that fails gets a condition of its own, and the Server can be claimed.
tags: [hardware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=500ms]}]
fleet:
  - {name: drive, owner: prod}
  - {name: unready, owner: prod}
  - {name: misfit, owner: prod}
  - {name: circle, owner: prod}
  - {name: ilo, owner: prod, profile: newer-ilo.profile.yaml}
faults:
  # https://github.com/mrlhansen/idrac_exporter/issues/133 : a drive that Storage lists gives 404
  - {name: drive, request: {bmc: drive, method: GET, path: /redfish/v1/Systems/1/Storage/1/Drives/1}, status: 404}
  - {name: unready, request: {bmc: unready, method: GET, path: /redfish/v1/Systems/1/Storage}, status: 503}
  - {name: misfit, request: {bmc: misfit, method: GET, path: "*/Drives/*"}, merge: {CapacityBytes: large}}
  - name: circle
    request: {bmc: circle, method: GET, path: /redfish/v1/Systems/1/Processors}
    merge: {Members@odata.nextLink: /redfish/v1/Systems/1/Processors}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 5}
  - holds:
      object: Server/drive-system-0
      condition: {type: InventoryComplete, status: False, message: Drives/1 cannot be read}
      expr: size(object.status.storages[0].drives) == 1
  - holds: {object: Server/unready-system-0, condition: {type: InventoryComplete, status: False, message: answered 503}}
  - holds:
      object: Server/circle-system-0
      condition: {type: InventoryComplete, status: False, message: lead in a circle}
      expr: size(object.status.processors) == 2
  - holds: {object: Server/misfit-system-0, match: {status: {storages: [{drives: [{mediaType: SSD, capacity: null}]}]}}}
  - holds: {object: Server/ilo-system-0, expr: "size(object.status.storages[0].drives) == 2"}
  - clear: drive

  - name: light
    patch: {object: Server/ilo-system-0, merge: {spec: {indicatorLED: Blinking}}}
  - eventually: {object: Server/ilo-system-0, match: {status: {indicatorLED: Lit}}, within: 10s}

  - fault: {name: refuse, request: {bmc: misfit, method: PATCH}, status: 400}
  - patch:
      object: Server/misfit-system-0
      merge: {spec: {indicatorLED: Lit, bootOrder: [{name: first, priority: 1, device: Nonsense}]}}
  - eventually: {object: Server/misfit-system-0, condition: {type: BootOrderSet, reason: Refused}, within: 10s}
  - holds: {object: Server/misfit-system-0, condition: {type: IndicatorLEDSet, reason: Refused}}
  - apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: Off, serverRef: {name: misfit-system-0}}
  - eventually: {object: Server/misfit-system-0, condition: {type: Ready, reason: Reserved}}

  - name: a gap is filled once the part answers
    eventually:
      object: Server/drive-system-0
      expr: size(object.status.storages[0].drives) == 2 && !object.status.conditions.exists(c, c.type == 'InventoryComplete')
  - holds: {request: {bmc: ilo, method: PATCH}, since: light, count: 1}
