# Bugs in how a BIOSSettingsSet creates, changes and deletes its children. mutants.yaml explains the format.

# A host that has settings of its own gets a child too.
- name: set-doubles-your-settings
  edits:
    - file: controller/fanout/pass.go
      find: "\t\tdelete(free, p.kind.targetOf(child))\n\t\tif metav1.IsControlledBy(child, p.set) {"
      replace: "\t\tif metav1.IsControlledBy(child, p.set) {\n\t\t\tdelete(free, p.kind.targetOf(child))"
  caughtBy: set-follows-its-hosts
  saying: "BIOSSettings/tune-unmanaged-served"

# Settings that the set did not make count as its children.
- name: set-adopts-your-settings
  edits:
    - {file: controller/fanout/pass.go, find: "if metav1.IsControlledBy(child, p.set) {", replace: "if true {"}
  caughtBy: set-follows-its-hosts
  saying: "status.availableBIOSSettings is 3, not 2"

# A host that has no child yet is left out of the total.
- name: set-forgets-unserved-hosts
  edits:
    - {file: controller/fanout/pass.go, find: "len(children)+len(unserved)", replace: "len(children)"}
  caughtBy: set-follows-its-hosts
  saying: "reason WaitingForChildren: 0 of 2 BIOSSettings are Applied"

# A child that is InProgress is changed or deleted.
- name: set-interrupts-a-child
  edits:
    - file: controller/fanout/children.go
      find: "state != InProgress && "
      replace: "(state != InProgress || true) && "
  caughtBy: set-follows-its-hosts
  saying: "called delete on biossettings/tune-unmanaged-a"

# The child of a host that is only out of sight is deleted.
- name: set-deletes-for-a-host-not-found
  edits:
    - file: controller/fanout/children.go
      find: "p.targets.unwanted[p.kind.targetOf(cached)]"
      replace: "p.targets.wanted[p.kind.targetOf(cached)] == nil"
  caughtBy: set-follows-its-hosts
  saying: "called delete on biossettings/tune-unmanaged-moving"

# A host that is being moved gets a child.
- name: set-serves-a-moving-host
  edits:
    - {file: controller/fanout/children.go, find: " || v1alpha1.IsMoving(target)", replace: ""}
  caughtBy: set-follows-its-hosts
  saying: "BIOSSettings/tune-unmanaged-moving"

# A host gets a child for a label that only the cache still shows.
- name: set-trusts-cached-hosts
  edits:
    - {file: controller/fanout/children.go, find: "p.client.Confirm(ctx, target)", replace: "ctx.Err()"}
  caughtBy: stale-hosts-mislead-nobody
  saying: "called create on biossettings/tune-unmanaged-left"

# A set is not woken when a Server gets its label.
- name: set-servers-not-watched
  edits:
    - {file: controller/fanout/controller.go, find: "range kind.Targets {", replace: "range kind.Targets[1:] {"}
  caughtBy: set-follows-its-hosts
  saying: "BIOSSettings/tune-managed-system-0 does not exist"

# Names that are too long are cut with no hash, and so collide.
- name: set-long-names-collide
  edits:
    - {file: controller/fanout/children.go, find: "sha256.Sum256([]byte(name))", replace: "sha256.Sum256(nil)"}
  caughtBy: set-follows-its-hosts
  saying: "1 of 1 pass, where 3 should (BIOSSettings/long-"

# A set with ignore-child-and-self creates children.
- name: set-frozen-creates
  edits:
    - {file: controller/fanout/children.go, find: "if isFrozen(p.set) || ", replace: "if "}
  caughtBy: set-passes-operations-on
  saying: "called create on biossettings/tune-unmanaged-new"

# A set with ignore-child-and-self changes and deletes children.
- name: set-frozen-changes
  edits:
    - {file: controller/fanout/children.go, find: " && !isFrozen(p.set)", replace: ""}
  caughtBy: set-passes-operations-on
  saying: "called delete on biossettings/tune-unmanaged-old"

# The set's operation replaces one that the user gave a child.
- name: set-replaces-your-operation
  edits:
    - file: controller/fanout/children.go
      find: 'case own != "" && '
      replace: 'case own != "" && v1alpha1.OperationOf(p.set) == "" && '
  caughtBy: set-passes-operations-on
  saying: 'is "ignore-propagated", not "ignore"'

# An unmanaged child gets a retry, which nothing ever removes.
- name: set-retries-unmanaged-children
  edits:
    - {file: controller/fanout/retries.go, find: " && p.takesRetry(child)", replace: ""}
  caughtBy: set-passes-operations-on
  saying: "BIOSSettings/tune-unmanaged-old: metadata.annotations is"

# A child that has not failed gets a retry.
- name: set-retries-every-child
  edits:
    - {file: controller/fanout/retries.go, find: " && state == Failed", replace: " && (state == Failed || true)"}
  caughtBy: set-passes-operations-on
  saying: "it happened: 1 of 2 pass (BIOSSettings/tune-node-system-0)"

# A new child of a set with ignore-child starts work.
- name: set-new-child-not-ignored
  edits:
    - file: controller/fanout/children.go
      find: "\t\t\tp.giveTemplate(child)\n\t\t\tp.giveOperation(child)\n"
      replace: "\t\t\tp.giveTemplate(child)\n"
  caughtBy: set-passes-operations-on
  saying: "BIOSSettings/tune-unmanaged-new matched"

# A child counts as Applied before it has seen its new template.
- name: set-counts-an-old-status
  edits:
    - file: controller/fanout/pass.go
      find: "case observedGeneration != child.GetGeneration():"
      replace: "case observedGeneration == 0:"
    - {file: controller/fanout/pass.go, find: "state == Completed && !isReady(child)", replace: "false"}
  caughtBy: set-passes-operations-on
  saying: "BIOSSettingsSet/tune: status.completedBIOSSettings is 1, not 0"

# A host that is being deleted gets a child.
- name: set-serves-a-deleted-host
  edits:
    - {file: controller/fanout/targets.go, find: "target.GetDeletionTimestamp() == nil && ", replace: ""}
  caughtBy: set-outlasts-failures
  saying: "BIOSSettings/tune-unmanaged-left"

# A child that is Applied for another template than the set's counts.
- name: set-counts-an-old-template
  edits:
    - {file: controller/fanout/pass.go, find: "case !p.hasTemplate(child):", replace: "case false:"}
  caughtBy: set-is-ready-only-with-its-children
  saying: "a set says so when it cannot give a child the template"

# A child counts as Applied although it is not Ready.
- name: set-counts-an-unready-child
  edits:
    - {file: controller/fanout/pass.go, find: "state == Completed && !isReady(child)", replace: "false"}
  caughtBy: set-is-ready-only-with-its-children
  saying: "a child that is Applied but not Ready does not count"

# A set whose write to a child fails keeps the status that it had.
- name: set-keeps-its-status-on-error
  edits:
    - {file: controller/fanout/pass.go, find: "outcome.WithError(firstErr), nil", replace: "outcome, firstErr"}
  caughtBy: set-is-ready-only-with-its-children
  saying: "a set says so when it cannot give a child the template"

# A set turns Ready on the word of its cache.
- name: set-trusts-cached-children
  edits:
    - file: controller/fanout/pass.go
      find: "p.client.Confirm(ctx, child); err != nil"
      replace: "p.client.Confirm(ctx, child); false"
  caughtBy: stale-child-makes-no-set-ready
  saying: "the child still has the other template"
