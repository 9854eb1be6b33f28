# Bugs in what an edit or a deletion leaves behind. mutants.yaml explains the format.

# A host stays off for as long as its settings are ignored.
- name: reboot-left-to-the-settings
  edits:
    - file: controller/server/maintenance.go
      find: "rebooting && maintenance.Spec"
      replace: "rebooting && false && maintenance.Spec"
    - file: controller/biossettings/managed.go
      find: "if power.HasBeenOff(reboot) {"
      replace: "if m.system.Power == v1alpha1.PowerStateOff {"
  caughtBy: host-gets-its-power-back
  saying: "BMC ignored: "

# Settings that have become invalid still reboot their host.
- name: reboot-never-called-off
  edits:
    - file: controller/lifecycle/maintenances.go
      find: "case r.hasUnwantedReboot(&maintenance):"
      replace: "case false:"
  caughtBy: host-gets-its-power-back
  saying: "a reboot that is no longer wanted is called off"

# A value that the spec has dropped counts as someone else's.
- name: own-values-look-foreign
  edits:
    - {file: controller/biossettings/staged.go, find: "j.isOwn(name, value) || anySets", replace: "anySets"}
  caughtBy: host-gets-its-power-back
  saying: "reason PendingSettingsCheck"

# A value that the spec has dropped is applied all the same.
- name: dropped-value-stays-staged
  edits:
    - file: controller/biossettings/managed.go
      find: "m.takeBack(m.steps); len(m.unwanted) > 0 &&"
      replace: "m.takeBack(m.steps); false &&"
  caughtBy: host-gets-its-power-back
  saying: "pendingBios.PxeRetryCount is 7"

# Deleted settings leave their values for the tenant's next boot.
- name: deleted-settings-stay-staged
  edits:
    - {file: controller/biossettings/staged.go, find: "if len(current) == 0 {", replace: "if true {"}
  caughtBy: host-gets-its-power-back
  saying: "BMC invalid: pendingBios"

# Settings keep their own maintenance when they name another.
- name: own-maintenance-orphaned
  edits:
    - {file: controller/lifecycle/maintenances.go, find: "(all || r.isReplaced(&maintenance))", replace: "all"}
  caughtBy: own-maintenance-is-not-orphaned
  saying: "3 of 3 pass, where 1 should"

# A deletion waits for a BMC whose secret is gone.
- name: lost-secret-is-waited-for
  edits:
    - {file: access/obstacle.go, find: "cmp.Or(obstacle.cause, obstacle.Reason)", replace: "cmp.Or(obstacle.Reason)"}
  caughtBy: secret-deleted-first-wedges-nothing
  saying: "BMCUser/robot: it exists"

# Settings that are under way can never be deleted once their secret is gone.
- name: change-outlives-its-way
  edits:
    - file: controller/lifecycle/lifecycle.go
      find: "case deleted && access.IsGone(err):"
      replace: "case false && access.IsGone(err):"
  caughtBy: secret-deleted-first-wedges-nothing
  saying: "BIOSSettings/node: it exists"

# What a deletion leaves gets no event.
- name: leftovers-unannounced
  edits:
    - {file: controller/loop/events.go, find: "if outcome.Reason == v1alpha1.ReasonLeftBehind {", replace: "if false {"}
  caughtBy: secret-deleted-first-wedges-nothing
  saying: "reason: LeftBehind"

# A BMC is gone before its BMCUser can remove the account.
- name: bmc-goes-before-its-users
  edits:
    - {file: controller/bmcuser/protection.go, find: "if deleted == nil && len(users) > 0 {", replace: "if false {"}
  caughtBy: user-deleted-with-its-bmc
  saying: "0 of 10 pass, where 5 should"

# A secret is gone before a slow clean-up has ended.
- name: clean-up-gets-no-time
  edits:
    - file: controller/bmcuser/protection.go
      find: "return deletionGrace + longestCleanUp"
      replace: "return deletionGrace / 3"
  caughtBy: user-deleted-with-its-bmc
  saying: "BMCSecret/secret does not exist"

# A BMC can never be deleted while it has a BMCUser.
- name: bmc-waits-for-live-users
  edits:
    - file: controller/bmcuser/protection.go
      find: "\t}\n\treturn deletionGrace\n"
      replace: "\t}\n\treturn time.Hour\n"
  caughtBy: user-deleted-with-its-bmc
  saying: "BMC/kept: it exists"

# An account that the BMC will not delete holds its BMCUser for ever.
- name: undeletable-account-stays-enabled
  edits:
    - file: controller/bmcuser/controller.go
      find: "failure.Status != http.StatusForbidden {"
      replace: "failure.Status == http.StatusTeapot {"
  caughtBy: one-account-has-one-user
  saying: "BMCUser/robot: it exists"

# Each write replaces status.staged, and so forgets what earlier writes have staged.
- name: staged-record-forgets-earlier-values
  edits:
    - file: controller/biossettings/staged.go
      find: "\tmaps.Copy(staged, status.Staged)\n"
      replace: ""
  caughtBy: every-staged-value-is-remembered
  saying: "reason PendingSettingsCheck"

# Deleted settings look for their lock in the cache, and so leave it.
- name: lock-sought-in-the-cache
  edits:
    - {file: controller/lifecycle/lifecycle.go, find: 'key.Name != "" {', replace: 'key.Name != "" && false {'}
  caughtBy: deleted-settings-leave-no-lock
  saying: "spec.biosSettingsRef"
