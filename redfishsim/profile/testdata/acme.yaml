name: acme
extends: dell
manufacturer: Acme
ids: {system: Node<n>}
inventory: {drives: 8}
media: {patchOnly: true}

bios:
  attributes:
    FanMode: {type: Enumeration, values: [Quiet, Loud], default: Quiet}
    LogicalProc: null

resources:
  /Systems/<system>:
    Oem: {Acme: {Fans: -> /Systems/<system>/Oem/Fans}}
    SimpleStorage: null
  /Systems/<system>/Oem/Fans: {Name: Fans of <system>}
  /Systems/<system>/SimpleStorage: null

rules:
  - name: no-nmi-in-setup
    request: {op: Power}
    when: {stage: setup, body: {ResetType: Nmi}}
    status: 409
