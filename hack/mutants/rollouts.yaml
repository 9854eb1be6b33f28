# Bugs in how a set limits its rollout. mutants.yaml explains the format.

# A paused set starts children.
- name: rollout-never-pauses
  edits:
    - file: controller/fanout/rollout.go
      find: "case limits.Paused && "
      replace: "case false && "
  caughtBy: rollout-takes-turns
  saying: "a paused set starts nothing"

# Every target gets its child at once.
- name: rollout-creates-all
  edits:
    - file: controller/fanout/children.go
      find: "if p.held[p.childName(key)] {"
      replace: "if false {"
  caughtBy: rollout-takes-turns
  saying: "the first host waits alone"

# Every child gets a new template at once.
- name: rollout-changes-all
  edits:
    - file: controller/fanout/children.go
      find: " && !p.held[cached.GetName()]"
      replace: ""
  caughtBy: rollout-takes-turns
  saying: "the others keep the old template"

# A child that waits for its gate gives its place up.
- name: rollout-counts-no-waiting-child
  edits:
    - file: controller/fanout/rollout.go
      find: "case state == Pending, state == AwaitingHosts, state == InProgress,"
      replace: "case state == Pending && observedGeneration == child.GetGeneration():\n\t\treturn false\n\tcase state == InProgress,"
  caughtBy: rollout-takes-turns
  saying: "the first host waits alone"

# An ignored host takes a place.
- name: rollout-starts-an-ignored-host
  edits:
    - file: controller/fanout/rollout.go
      find: " && access.Suspension(target) == nil"
      replace: ""
  caughtBy: rollout-takes-turns
  saying: "an ignored host is passed over"

# A correction goes to another child than the one that waits with the old template.
- name: rollout-skips-the-waiting-child
  edits:
    - {file: controller/fanout/turns.go, find: "case m.running:", replace: "case false:"}
  caughtBy: rollout-takes-turns
  saying: "the child that waits takes a correction"

# Failures stop nothing.
- name: rollout-never-halts
  edits:
    - file: controller/fanout/rollout.go
      find: "len(failed) > int(*limits.MaxFailed)"
      replace: "false"
  caughtBy: rollout-halts-on-failure
  saying: "two failures halt it"

# All failed children are retried at once.
- name: rollout-retries-all
  edits:
    - file: controller/fanout/children.go
      find: " && !p.held[child.GetName()]"
      replace: ""
  caughtBy: rollout-halts-on-failure
  saying: "the second retry waits"

# A retry that must wait is lost.
- name: rollout-forgets-a-retry
  edits:
    - file: controller/fanout/children.go
      find: "setQueued(child, queued)"
      replace: "setQueued(child, false)"
  caughtBy: rollout-halts-on-failure
  saying: "and is not forgotten"

# A correction reaches sound hosts before the one that failed.
- name: rollout-leaves-the-failed-for-last
  edits:
    - file: controller/fanout/turns.go
      find: "case m.wasFailed:"
      replace: "case false:"
  caughtBy: rollout-halts-on-failure
  saying: "the one that failed goes first"

# A start is made before it is stored.
- name: rollout-records-no-start
  edits:
    - file: controller/fanout/rollout.go
      find: "if grown {"
      replace: "if grown && false {"
  caughtBy: rollout-outlasts-the-api-server
  saying: "a start that cannot be recorded is not made"

# A stored start whose child does not exist yet is forgotten.
- name: rollout-forgets-a-start
  edits:
    - file: controller/fanout/rollout.go
      find: "if m.running || m.startable {"
      replace: "if m.running {"
  caughtBy: rollout-outlasts-the-api-server
  saying: "the next process keeps the place for it"

# Only the cache is asked for failures.
- name: rollout-trusts-cached-failures
  edits:
    - file: controller/fanout/rollout.go
      find: "len(starts) > 0 && limits.MaxFailed != nil"
      replace: "false"
  caughtBy: rollout-outlasts-the-api-server
  saying: "a failure that only the API server shows"

# A place is given up on the word of the cache.
- name: rollout-trusts-a-cached-finish
  edits:
    - file: controller/fanout/rollout.go
      find: "if err != nil || live != nil && ("
      replace: "if err != nil || false && ("
  caughtBy: rollout-mistrusts-its-cache
  saying: "the first child still has the other template"

# A child with automatic retries to come gives its place up.
- name: rollout-overlooks-automatic-retries
  edits:
    - file: controller/fanout/rollout.go
      find: "|| lifecycle.WillRetry("
      replace: "|| false && lifecycle.WillRetry("
  caughtBy: rollout-counts-what-it-did-not-start
  saying: "its retries are not used up"

# Only the children that the rollout has started are counted.
- name: rollout-counts-only-its-own
  edits:
    - file: controller/fanout/turns.go
      find: "m.running && !m.startable ||"
      replace: "m.running && !m.startable && places[m.name] ||"
  caughtBy: rollout-counts-what-it-did-not-start
  saying: "the earlier child is not finished"

# A child that has sent an image is taken at its state's word.
- name: set-overlooks-a-flash
  edits:
    - {file: controller/fanout/state.go, find: ", status.Flash.IsUnderWay():", replace: ":"}
  caughtBy: firmware-rolls-out
  saying: "the image still counts as in progress"

# An ignored child gets the new template, and a place.
- name: ignored-child-takes-a-place
  edits:
    - file: controller/fanout/rollout.go
      find: "v1alpha1.OperationOf(child) != v1alpha1.OperationIgnore && !access.IsHeldByMove(child)"
      replace: "!access.IsHeldByMove(child)"
  caughtBy: ignored-child-is-passed-over
  saying: "the second goes first"

# Another object need only name the set's version, and not have installed it.
- name: foreign-update-need-not-be-ready
  edits:
    - file: controller/fanout/pass.go
      find: "(!p.kind.SameGoal(p.kind.Templates(p.set, other)) || !isReady(other))"
      replace: "!p.kind.SameGoal(p.kind.Templates(p.set, other))"
  caughtBy: withdrawn-image-is-not-sent
  saying: "to ask for the set's version is not to have it"

# A child that has been given a retry takes no place until it acts on it.
- name: retried-child-takes-no-place
  edits:
    - file: controller/fanout/rollout.go
      find: "return isRetry(v1alpha1.OperationOf(child)) || lifecycle.WillRetry("
      replace: "return lifecycle.WillRetry("
  caughtBy: retries-take-turns
  saying: "the second waits"

# An UnmanagedServer whose name sorts first goes before the Servers.
- name: rollout-orders-by-name-before-kind
  edits:
    - file: controller/fanout/targets.go
      find: "cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name))"
      replace: "cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.kind, b.kind))"
  caughtBy: servers-go-first
  saying: "the Server came first"

# A child that waits for its turn is not deleted with its match.
- name: deletion-waits-for-rollout-turn
  edits:
    - file: controller/fanout/children.go
      find: "if changeable && p.targets.unwanted[p.kind.targetOf(cached)] {"
      replace: "if changeable && !p.held[cached.GetName()] && p.targets.unwanted[p.kind.targetOf(cached)] {"
  caughtBy: servers-go-first
  saying: "its child goes"
