apiVersion: bmclab/v1
kind: Scenario
name: boot-override-finds-its-form
description: A host boots from the network whichever form of override its BMC takes, and that form goes first the next time.
tags: [hardware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--server-resync-interval=1h]}]
fleet:
  - {name: tags, owner: prod}
  - {name: mode, owner: prod}
  - {name: ami, owner: prod, profile: override-on-settings.profile.yaml}
  - {name: idrac, owner: prod, profile: target-on-settings.profile.yaml}
  - {name: nameless, owner: prod, profile: no-uuid.profile.yaml, systems: 2}
faults:
  # https://github.com/ansible-collections/community.general/issues/11261 : XCC refuses its own tag, and takes a PATCH without
  - {name: tags, request: {bmc: tags, method: PATCH}, when: {headers: {If-Match: "*"}}, status: 412}
  # https://github.com/DMTF/Redfishtool/pull/106 : Supermicro's behaviour, on a board that is sold under another name
  - name: mode
    request: {bmc: mode, op: SetBoot}
    when: {body: {Boot: {BootSourceOverrideMode: null}}}
    then: {boot: {override: Disabled}}

steps:
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 6}
  - name: claims
    each: {bmc: [tags, mode, ami, idrac, nameless]}
    steps:
      - apply:
          apiVersion: metal.ironcore.dev/v1alpha1
          kind: ServerClaim
          metadata: {name: "${each.bmc}"}
          spec: {image: "os:1", power: On, serverRef: {name: "${each.bmc}-system-0"}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Reserved}, count: 5}
  - holds: {bmc: [tags, mode, ami, idrac, nameless], match: {bootedFrom: network}}
  - holds: {request: {op: SetBoot}, since: claims, count: 5}
