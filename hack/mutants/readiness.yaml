# Bugs in how a ServerReadinessRule taints Servers. mutants.yaml explains the format.

# An ignored Server is tainted.
- name: rule-taints-an-ignored-server
  edits:
    - file: controller/readinessrule/controller.go
      find: "return access.Suspension(server)"
      replace: "return nil"
  caughtBy: rules-keep-their-taints
  saying: "an ignored Server is left alone"

# A Server that leaves the selector keeps its taint.
- name: rule-forgets-a-leaver
  edits:
    - file: controller/readinessrule/controller.go
      find: "if !r.wouldChange(cached) {"
      replace: "if !r.selects(cached) || !r.wouldChange(cached) {"
  caughtBy: rules-keep-their-taints
  saying: "a Server that leaves the selector loses the taint"

# A rule that is met takes off a taint that another still wants.
- name: rules-fight
  edits:
    - file: controller/readinessrule/taints.go
      find: " && !kept.has(old)"
      replace: ""
  caughtBy: rules-keep-their-taints
  saying: "the other rule still wants it"

# A rule takes a user's equal taint for its own.
- name: rule-takes-your-taint
  edits:
    - file: controller/readinessrule/taints.go
      find: "wanted && !isUsers"
      replace: "wanted && (true || isUsers)"
  caughtBy: rules-keep-their-taints
  saying: "only the user's taint is left"

# A rule is not woken by a condition.
- name: rule-misses-a-condition
  edits:
    - file: controller/readinessrule/controller.go
      find: "predicate.Or(loop.SpecOrMetadataChanged, conditionsChanged)"
      replace: "loop.SpecOrMetadataChanged"
  caughtBy: rules-keep-their-taints
  saying: "a new condition wakes the rule"

# A BootstrapOnly rule taints a Server again.
- name: rule-bootstraps-twice
  edits:
    - file: controller/readinessrule/rule.go
      find: "return r.isBootstrapOnly() && server"
      replace: "return false && server"
  caughtBy: rules-keep-their-taints
  saying: "a bootstrap rule that was met once is done"

# A Server that is being moved is changed.
- name: rule-changes-a-moving-server
  edits:
    - file: controller/readinessrule/controller.go
      find: "case access.IsHeldByMove(server):"
      replace: "case false:"
  caughtBy: rules-keep-their-taints
  saying: "a deletion waits for a move"

# A deleted rule tidies up what its cache shows.
- name: rule-trusts-cached-servers
  edits:
    - file: controller/readinessrule/controller.go
      find: "c.Client.Live.List("
      replace: "c.Client.List("
  caughtBy: rules-keep-their-taints
  saying: "a deletion waits for a move"

# The taints that metal-operator has set stay for ever.
- name: rule-adopts-nothing
  edits:
    - file: controller/readinessrule/taints.go
      find: "present && r.adoptsFrom(server)"
      replace: "false"
  caughtBy: rules-keep-their-taints
  saying: "the adopted taint goes"

# A claim binds a Server whose taint is not set yet.
- name: claim-outruns-a-rule
  edits:
    - file: controller/serverclaim/bind.go
      find: "whyNotTolerated(claim, dueTaints(s))"
      replace: "whyNotTolerated(claim, dueTaints(s)[:0])"
  caughtBy: unready-server-is-not-bound
  saying: "the taint is only due"

# A continuous rule spares the Servers that met a bootstrap rule of its name.
- name: continuous-rule-honours-bootstrap-mark
  edits:
    - file: controller/readinessrule/rule.go
      find: "return r.isBootstrapOnly() && server.Annotations[r.bootstrapKey()] == \"true\""
      replace: "return server.Annotations[r.bootstrapKey()] == \"true\""
  caughtBy: rules-keep-their-taints
  saying: "means nothing to a continuous one"

# An ignored Server keeps a rule from all that come after it.
- name: held-server-stops-the-rule
  edits:
    - file: controller/readinessrule/controller.go
      find: "firstHold = cmp.Or(firstHold, hold)\n\t\t\tcontinue"
      replace: "firstHold = cmp.Or(firstHold, hold)\n\t\t\tbreak"
  caughtBy: rules-keep-their-taints
  saying: "and holds no other up"
