# Bugs in how a BIOSSettingsSet creates, changes and deletes its children. mutants.yaml explains the format.

# A host that has settings of its own gets a child too.
- name: set-doubles-your-settings
  edits:
    - file: controller/biossettingsset/controller.go
      find: "\t\tdelete(unserved, biossettings.HostKey(child))\n\t\tif metav1.IsControlledBy(child, set) {"
      replace: "\t\tif metav1.IsControlledBy(child, set) {\n\t\t\tdelete(unserved, biossettings.HostKey(child))"
  caughtBy: set-follows-its-hosts
  saying: "BIOSSettings/tune-unmanaged-served"

# Settings that the set did not make count as its children.
- name: set-adopts-your-settings
  edits:
    - file: controller/biossettingsset/controller.go
      find: "if metav1.IsControlledBy(child, set) {"
      replace: "if true {"
  caughtBy: set-follows-its-hosts
  saying: "status.availableBIOSSettings is 3, not 2"

# A host that has no child yet is left out of the total.
- name: set-forgets-unserved-hosts
  edits:
    - {file: controller/biossettingsset/controller.go, find: " + int32(len(unserved))", replace: ""}
  caughtBy: set-follows-its-hosts
  saying: "reason WaitingForChildren: 0 of 2 BIOSSettings are Applied"

# A child that is InProgress is changed or deleted.
- name: set-interrupts-a-child
  edits:
    - file: controller/biossettingsset/controller.go
      find: "child.Status.State != v1alpha1.SettingsInProgress && "
      replace: ""
  caughtBy: set-follows-its-hosts
  saying: "called delete on biossettings/tune-unmanaged-a"

# The child of a host that is only out of sight is deleted.
- name: set-deletes-for-a-host-not-found
  edits:
    - file: controller/biossettingsset/controller.go
      find: "hosts.unwanted[biossettings.HostKey(child)]"
      replace: "hosts.wanted[biossettings.HostKey(child)] == nil"
  caughtBy: set-follows-its-hosts
  saying: "called delete on biossettings/tune-unmanaged-moving"

# A host that is being moved gets a child.
- name: set-serves-a-moving-host
  edits:
    - {file: controller/biossettingsset/controller.go, find: "if v1alpha1.IsMoving(host) {", replace: "if false {"}
  caughtBy: set-follows-its-hosts
  saying: "BIOSSettings/tune-unmanaged-moving"

# A host gets a child for a label that only the cache still shows.
- name: set-trusts-cached-hosts
  edits:
    - {file: controller/biossettingsset/controller.go, find: "c.Client.Confirm(ctx, host)", replace: "ctx.Err()"}
  caughtBy: stale-hosts-mislead-nobody
  saying: "called create on biossettings/tune-unmanaged-left"

# A set is not woken when a Server gets its label.
- name: set-servers-not-watched
  edits:
    - file: controller/biossettingsset/controller.go
      find: "\t\tWatches(&v1alpha1.Server{}, all, relabelled).\n"
      replace: ""
  caughtBy: set-follows-its-hosts
  saying: "BIOSSettings/tune-managed-system-0 does not exist"

# Names that are too long are cut with no hash, and so collide.
- name: set-long-names-collide
  edits:
    - file: controller/biossettingsset/controller.go
      find: "sha256.Sum256([]byte(name))"
      replace: "sha256.Sum256(nil)"
  caughtBy: set-follows-its-hosts
  saying: "1 of 1 pass, where 3 should (BIOSSettings/long-"

# A set with ignore-child-and-self creates children.
- name: set-frozen-creates
  edits:
    - file: controller/biossettingsset/controller.go
      find: "if operation != v1alpha1.OperationIgnoreChildAndSelf {"
      replace: "if true {"
  caughtBy: set-passes-operations-on
  saying: "called create on biossettings/tune-unmanaged-new"

# A set with ignore-child-and-self changes and deletes children.
- name: set-frozen-changes
  edits:
    - file: controller/biossettingsset/controller.go
      find: " && operation != v1alpha1.OperationIgnoreChildAndSelf"
      replace: ""
  caughtBy: set-passes-operations-on
  saying: "called delete on biossettings/tune-unmanaged-old"

# The set's operation replaces one that the user gave a child.
- name: set-replaces-your-operation
  edits:
    - file: controller/biossettingsset/controller.go
      find: 'case v1alpha1.OperationOf(child) != "":'
      replace: "case false:"
  caughtBy: set-passes-operations-on
  saying: 'is "ignore-propagated", not "ignore"'

# An unmanaged child gets a retry, which nothing ever removes.
- name: set-retries-unmanaged-children
  edits:
    - {file: controller/biossettingsset/controller.go, find: "case child.Spec.ServerRef == nil || ", replace: "case "}
  caughtBy: set-passes-operations-on
  saying: "BIOSSettings/tune-unmanaged-old: metadata.annotations is"

# A child that has not failed gets a retry.
- name: set-retries-every-child
  edits:
    - file: controller/biossettingsset/controller.go
      find: " || child.Status.State != v1alpha1.SettingsFailed:"
      replace: ":"
  caughtBy: set-passes-operations-on
  saying: "it happened: 1 of 2 pass (BIOSSettings/tune-node-system-0)"

# A new child of a set with ignore-child starts work.
- name: set-new-child-not-ignored
  edits:
    - {file: controller/biossettingsset/controller.go, find: "propagate(v1alpha1.OperationOf(set), child)", replace: ""}
  caughtBy: set-passes-operations-on
  saying: "BIOSSettings/tune-unmanaged-new matched"

# A child counts as Applied before it has seen its new template.
- name: set-counts-an-old-status
  edits:
    - file: controller/biossettingsset/controller.go
      find: "case child.Status.ObservedGeneration != child.Generation, "
      replace: 'case state == "", '
  caughtBy: set-passes-operations-on
  saying: "BIOSSettingsSet/tune: status.completedBIOSSettings is 1, not 0"

# A host that is being deleted gets a child.
- name: set-serves-a-deleted-host
  edits:
    - file: controller/biossettingsset/controller.go
      find: "host.GetDeletionTimestamp() == nil && "
      replace: ""
  caughtBy: set-outlasts-failures
  saying: "BIOSSettings/tune-unmanaged-left"
