# For completion in an editor, run `bmclab schema > scenario.schema.json`, and start this file with
# the comment "yaml-language-server: $schema=scenario.schema.json".
apiVersion: bmclab/v1
kind: Scenario
name: NAME
description: A claim is served by its own instance, though the BMC is busy at first.
tags: [mine]

# Each instance is a real operator process.
instances:
  - name: prod                    # without a filter, it owns the unlabelled objects
  - name: canary
    watchFilter: experimental

# Each entry is a simulated BMC. The lab enrols it in its owner's scope.
fleet:
  - {name: node, profile: dell, owner: prod}
  - {name: spare, profile: hpe, owner: canary}

# Steps run in order. Whatever they say, the invariants are checked too.
steps:
  # eventually waits, for up to 30s unless you give `within`.
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}

  # A fault makes a BMC misbehave. If it never fires, the scenario cannot pass.
  - fault: {name: busy, request: {bmc: node, op: Power}, status: 503, times: 1}

  - name: claim
    apply:
      apiVersion: metal.ironcore.dev/v1alpha1
      kind: ServerClaim
      metadata: {name: web}
      spec: {image: "os:1", power: On}
  - eventually: &bound {object: ServerClaim/default/web, match: {status: {phase: Bound}}}

  # You can ask the BMC itself, and not only what the operator says.
  - eventually: {bmc: node, match: {power: On}}

  # holds must be true now, and for as long as you say.
  - holds: {<<: *bound, for: 1s}

  # never looks back over all that has happened, or to the step that `since` names.
  - never: {request: {from: canary, bmc: node}}
  - never: {request: {bmc: spare, op: Write}, since: claim}
