# Bugs in how BIOS settings are checked, written and followed up, for either kind of host.
# mutants.yaml explains the format.

# A new spec keeps the count of failed attempts.
- name: bios-failures-outlive-the-spec
  edits:
    - {file: controller/lifecycle/status.go, find: "= generation, 0", replace: "= generation, *s.FailedAttempts"}
  caughtBy: bios-write-is-read-back
  saying: "BIOSSettings/tune: status.failedAttempts is 1, not absent"

# Settings are not woken when their Server changes.
- name: bios-server-not-watched
  edits:
    - {file: controller/biossettings/controller.go, find: "\t\tWatches(&v1alpha1.Server{}, sameHost).\n", replace: ""}
  caughtBy: one-bios-object-per-server
  saying: 'status.state is "Pending", not "Applied"'

# Settings in conflict are not woken when the holder is deleted.
- name: bios-rivals-not-watched
  edits:
    - file: controller/biossettings/controller.go
      find: "predicate.GenerationChangedPredicate{}"
      replace: "predicate.Not(predicate.Funcs{})"
  caughtBy: one-settings-object-per-host
  saying: 'reason Conflict: BIOSSettings "tune" holds UnmanagedServer/node'

# A new spec keeps the old deadline, and so times out at once.
- name: bios-new-spec-keeps-progress
  edits:
    - file: controller/lifecycle/status.go
      find: "\t\ts.restart()\n"
      replace: "\t\t*s.State = v1alpha1.SettingsPending\n"
  caughtBy: bios-reboot-has-a-deadline
  saying: 'BIOSSettings/tune: status.state is "Failed", not "InProgress"'

# Settings are not woken when their maintenance changes.
- name: bios-maintenance-not-watched
  edits:
    - file: controller/biossettings/controller.go
      find: "\t\tWatches(&v1alpha1.ServerMaintenance{}, sameHost).\n"
      replace: ""
  caughtBy: bios-under-your-own-maintenance
  saying: "not true within 10s: BIOSSettings/tune: condition Ready"

# A flow may set one attribute twice.
- name: bios-repeats-accepted
  edits:
    - {file: controller/biossettings/job.go, find: 'repeat != "" {', replace: 'repeat != "" && false {'}
  caughtBy: bios-values-are-checked
  saying: "reason WaitingForGate: to change PxeRetryCount"

# Settings are written to any BIOS version.
- name: bios-version-ignored
  edits:
    - file: controller/biossettings/job.go
      find: "changes && version != spec.Version"
      replace: 'changes && version == ""'
  caughtBy: gate-closes-without-a-write
  saying: 'BIOSSettings/tune: status.state is "InProgress", not "Pending"'

# Settings for another version are called invalid.
- name: bios-problem-before-version
  edits:
    - file: controller/biossettings/job.go
      find: "changes := len(problems) > 0 || "
      replace: "changes := len(problems) == 0 && "
  caughtBy: bios-values-are-checked
  saying: 'BIOSSettings/tune: status.state is "Failed", not "Pending"'

# Values that the host has already wait for another BIOS version.
- name: bios-version-blocks-what-is-in-force
  edits:
    - file: controller/biossettings/job.go
      find: "changes && version != spec.Version"
      replace: "(changes || true) && version != spec.Version"
  caughtBy: gate-closes-without-a-write
  saying: 'BIOSSettings/tune: status.state is "Pending", not "Applied"'

# The valid part of invalid settings goes ahead.
- name: bios-problems-ignored
  edits:
    - file: controller/biossettings/job.go
      find: "if len(problems) > 0 {"
      replace: "if len(problems) > 0 && len(steps) == 0 {"
  caughtBy: bios-values-are-checked
  saying: 'BIOSSettings/tune: status.state is "Applied", not "Failed"'

# The next step is staged before the last one is in force.
- name: bios-steps-do-not-wait
  edits:
    - file: controller/biossettings/job.go
      find: "i := slices.IndexFunc(j.steps, func(s step) bool { return !s.isApplied(j.state) })"
      replace: "i := slices.IndexFunc(j.steps, func(s step) bool {\n\t\treturn len(s.toWrite(j.state)) > 0 || s.Name == j.steps[len(j.steps)-1].Name && !s.isApplied(j.state)\n\t})"
  caughtBy: each-reboot-needs-an-opening
  saying: "BMC node: pendingBios.PxeRetryCount is 7, not absent"

# Each resync renews lastAppliedTime, and so writes the status.
- name: bios-applied-time-always-new
  edits:
    - {file: controller/biossettings/job.go, find: "if before != v1alpha1.SettingsApplied {", replace: "if true {"}
  caughtBy: settled-objects-are-left-alone
  saying: "called update on biossettings/tune-unmanaged-node/status"

# A busy BMC counts as one that refuses the values.
- name: bios-busy-is-refusal
  edits:
    - {file: controller/lifecycle/converge.go, find: "ok && failure.Refused()", replace: "ok"}
  caughtBy: busy-bmc-keeps-the-gate-open
  saying: "where at least 3 should; the last: instance prod sent PATCH"

# A BIOS write that gets a success is believed.
- name: bios-write-not-read-back
  edits:
    - {file: controller/biossettings/job.go, find: "len(dropped) > 0 {", replace: "len(dropped) > 0 && false {"}
  caughtBy: bios-write-is-read-back
  saying: 'maintenance-ready is "true", not absent'

# A failed attempt is not counted, so the retries never end.
- name: bios-attempts-not-counted
  edits:
    - {file: controller/lifecycle/status.go, find: "*s.FailedAttempts++", replace: ""}
  caughtBy: bios-write-is-read-back
  saying: "status.failedAttempts is absent, not 1"

# Steps that have not begun show the state of the one that has.
- name: bios-later-steps-look-started
  edits:
    - file: controller/biossettings/job.go
      find: "entry.State, state = state, v1alpha1.SettingsPending"
      replace: "entry.State = state"
  caughtBy: each-reboot-needs-an-opening
  saying: '{"flowState":"InProgress","name":"second"'

# A retry keeps the old deadline, and so times out at once.
- name: bios-retry-keeps-progress
  edits:
    - {file: controller/biossettings/job.go, find: "status.FlowState[i].Conditions = nil", replace: "_ = i"}
  caughtBy: bios-reboot-has-a-deadline
  saying: "BIOSSettings/tune: status.failedAttempts is 2, not 1"

# A value counts as applied although the next boot would change it.
- name: bios-pending-change-not-taken-back
  edits:
    - {file: controller/biossettings/plan.go, find: " && len(s.toWrite(state)) == 0", replace: ""}
  caughtBy: bios-write-is-read-back
  saying: "reason Applied: the host has every value"

# A read-only attribute passes the check.
- name: bios-read-only-accepted
  edits:
    - file: controller/biossettings/plan.go
      find: "case !state.Registry.WritableWith(name, planned) &&"
      replace: "case false &&"
  caughtBy: bios-values-are-checked
  saying: "SetupPassword: a password cannot"

# A read-only attribute is refused even with the value that it has.
- name: bios-read-only-always-refused
  edits:
    - file: controller/biossettings/plan.go
      find: " && len(bmc.Values{name: value}.Unlike(state.Current)) > 0"
      replace: ""
  caughtBy: bios-values-are-checked
  saying: "SystemModelName: is read-only"

# The highest priority goes first.
- name: bios-priority-reversed
  edits:
    - file: controller/biossettings/plan.go
      find: "cmp.Compare(a.Priority, b.Priority)"
      replace: "cmp.Compare(b.Priority, a.Priority)"
  caughtBy: each-reboot-needs-an-opening
  saying: 'BMC node: pendingBios.ProcTurboMode is absent, not "Disabled"'

# Deleted settings leave their host halfway through a reboot.
- name: bios-deletion-does-not-wait
  edits:
    - {file: controller/biossettings/managed.go, find: "!m.run.Holds(m.server)", replace: "true"}
  caughtBy: bios-edit-and-deletion-are-safe
  saying: "BIOSSettings/tune does not exist"

# Failed settings count as under way, so their deletion never ends.
- name: bios-failed-settings-undeletable
  edits:
    - file: controller/biossettings/managed.go
      find: "m.settings.Status.State != v1alpha1.SettingsInProgress || "
      replace: ""
  caughtBy: bios-failure-keeps-the-maintenance
  saying: "BIOSSettings/tune: it exists"

# Settings whose Server is not found can never be deleted.
- name: bios-deletion-needs-the-server
  edits:
    - file: controller/lifecycle/lifecycle.go
      find: "apierrors.IsNotFound(err) || err == nil"
      replace: "!apierrors.IsNotFound(err) && err == nil"
  caughtBy: one-bios-object-per-server
  saying: "BIOSSettings/heir: it exists"

# --default-failed-auto-retry-count does nothing for BIOS settings.
- name: bios-default-retries-ignored
  edits:
    - {file: controller/biossettings/managed.go, find: "Retries: c.Options.Retries", replace: "Retries: 0"}
  caughtBy: bios-reboot-has-a-deadline
  saying: 'reason SettingsTimedOut: step "cpu": the values were not in force within 2s'

# Failed settings hand their host back.
- name: bios-failure-ends-the-maintenance
  edits:
    - file: controller/lifecycle/lifecycle.go
      find: "outcome.IsReady() || "
      replace: "outcome.IsReady() || *r.State == v1alpha1.SettingsFailed || "
  caughtBy: bios-staged-values-are-watched
  saying: "called delete on servermaintenances/default/tune"

# Settings that wait for another version keep their Server.
- name: bios-wrong-version-keeps-the-maintenance
  edits:
    - file: controller/lifecycle/lifecycle.go
      find: "slices.Contains(handBack, outcome.Reason)"
      replace: "slices.Contains(handBack, outcome.Reason) && outcome.Reason != v1alpha1.ReasonVersionUpdatePending"
  caughtBy: bios-staged-values-are-watched
  saying: "Server/node-system-0: condition Ready is"

# Two BIOSSettings work on one Server.
- name: bios-server-lock-not-checked
  edits:
    - {file: controller/lifecycle/lock.go, find: "r.locks); outcome.EndsPass() {", replace: "r.locks); false {"}
  caughtBy: one-bios-object-per-server
  saying: 'BIOSSettings/rival: status.state is "Applied", not "Pending"'

# Older settings take a Server from those that it names.
- name: bios-age-beats-the-lock
  edits:
    - {file: controller/lifecycle/lock.go, find: "case hasLock(rival):", replace: "case false:"}
  caughtBy: one-bios-object-per-server
  saying: 'BIOSSettings/rival: status.state is "Pending", not "Applied"'

# Deleted settings clear a biosSettingsRef that is another's.
- name: bios-lock-dropped-by-a-rival
  edits:
    - {file: controller/lifecycle/lifecycle.go, find: "if r.locks(r.Object) {", replace: 'if r.Target.GetUID() != "" {'}
  caughtBy: one-bios-object-per-server
  saying: 'Server/node-system-0: spec.biosSettingsRef.name is absent, not "rival"'

# Deleted settings stay in biosSettingsRef.
- name: bios-lock-never-dropped
  edits:
    - {file: controller/lifecycle/lifecycle.go, find: "r.setLock(ctx, nil)", replace: "ctx.Err()"}
  caughtBy: bios-edit-and-deletion-are-safe
  saying: 'Server/node-system-0: spec.biosSettingsRef is {"name":"tune"}, not absent'

# Settings get no finalizer, so a deletion waits for nothing.
- name: bios-without-a-finalizer
  edits:
    - file: controller/lifecycle/lock.go
      find: "controllerutil.AddFinalizer(r.Object, r.Finalizer)"
      replace: "_ = controllerutil.AddFinalizer"
  caughtBy: bios-edit-and-deletion-are-safe
  saying: "BIOSSettings/tune does not exist"

# The user's own maintenance is deleted with the settings' work.
- name: bios-deletes-your-maintenance
  edits:
    - file: controller/lifecycle/maintenances.go
      find: "case metav1.IsControlledBy(&maintenance, r.Object) && "
      replace: "case "
  caughtBy: bios-under-your-own-maintenance
  saying: "called delete on servermaintenances/default/mine"

# The maintenance does not wait for the owner's approval.
- name: bios-maintenance-always-enforced
  edits:
    - {file: controller/lifecycle/maintenances.go, find: ", r.Maintenances.Policy", replace: ', "Enforced"'}
  caughtBy: bios-flow-under-maintenance
  saying: "to BMC node"

# A reboot applies what someone else has staged.
- name: bios-foreign-values-rebooted-in
  edits:
    - {file: controller/biossettings/managed.go, find: "; len(foreign) > 0 {", replace: "; false {"}
  caughtBy: bios-staged-values-are-watched
  saying: 'status.state is "InProgress", not "Failed"'

# A maintenance that holds another Server allows the change.
- name: bios-any-maintenance-will-do
  edits:
    - file: controller/lifecycle/maintenances.go
      find: "server.Spec.ServerMaintenanceRef.Names(maintenance) &&\n\t\t"
      replace: ""
  caughtBy: bios-under-your-own-maintenance
  saying: "reason WaitingForPowerOn: the host must be on to take the values"

# A maintenance that is being deleted allows the write.
- name: bios-ending-maintenance-will-do
  edits:
    - {file: controller/lifecycle/maintenances.go, find: " && maintenance.DeletionTimestamp == nil", replace: ""}
  caughtBy: bios-reboot-is-recorded-first
  saying: "sent PATCH /redfish/v1/Systems/1/Bios/Settings (WriteBIOS) to BMC node"

# Values that are neither pending nor in force are waited for.
- name: bios-vanished-values-unnoticed
  edits:
    - {file: controller/biossettings/managed.go, find: "case len(m.next.toWrite(m.state)) > 0:", replace: "case false:"}
  caughtBy: bios-staged-values-are-watched
  saying: 'BIOSSettings/tune: status.state is "InProgress", not "Failed"'

# Staged values may take for ever.
- name: bios-no-deadline
  edits:
    - {file: controller/biossettings/managed.go, find: "> timeout:", replace: "> 1000*timeout:"}
  caughtBy: bios-reboot-has-a-deadline
  saying: "BIOSSettings/tune: status.failedAttempts is absent, not 1"

# Values are sent before the host is on.
- name: bios-written-to-a-host-that-is-off
  edits:
    - file: controller/biossettings/managed.go
      find: "if m.system.Power != v1alpha1.PowerStateOn {"
      replace: "if false {"
  caughtBy: bios-under-your-own-maintenance
  saying: "sent PATCH /redfish/v1/Systems/1/Bios/Settings (WriteBIOS) to BMC node"

# Settings that were edited during the pass are written as they were.
- name: bios-spec-not-confirmed
  edits:
    - {file: access/guard.go, find: "!isBMC && w.cause != w.host", replace: "!isBMC && false"}
  caughtBy: bios-edit-and-deletion-are-safe
  saying: "it happened: BMC node matched"

# The reboot is asked for before the status records the write.
- name: bios-reboot-before-status
  edits:
    - file: controller/lifecycle/power.go
      find: "\t}\n\treturn outcome\n"
      replace: "\t}\n\t_ = outcome.Then(context.Background())\n\treturn outcome\n"
  caughtBy: bios-reboot-is-recorded-first
  saying: 'ServerMaintenance/default/tune: spec.serverPower is "Off", not "On"'

# Current values are read before pending ones, so a boot in between hides a value.
- name: bios-current-read-first
  edits:
    - file: bmc/bios.go
      find: "getJSON(client, layout.uri, &current); err != nil {"
      replace: "getJSON(client, layout.settingsURI, &pending); err != nil {"
    - file: bmc/bios.go
      find: "getJSON(client, layout.settingsURI, &pending); err != nil && !b"
      replace: "getJSON(client, layout.uri, &current); err != nil && !b"
  caughtBy: bios-write-is-read-back
  saying: "it happened: BIOSSettings/tune matched"

# A settings object that repeats every value counts as staged changes.
- name: bios-full-copy-is-pending
  edits:
    - {file: bmc/bios.go, find: "pending.Attributes.Unlike(current.Attributes)", replace: "pending.Attributes"}
  caughtBy: bios-and-events-on-every-vendor
  saying: "BIOSSettingsSet/all: status.completedBIOSSettings is 3, not 5"

# A write names no apply time, so Dell schedules no job.
- name: bios-no-apply-time
  edits:
    - {file: bmc/bios.go, find: "if layout.acceptsApplyTime && ", replace: "if false && "}
  caughtBy: bios-and-events-on-every-vendor
  saying: "BIOSSettingsSet/all: status.completedBIOSSettings is 4, not 5"

# The registry is kept when the BIOS version changes.
- name: bios-registry-outlives-an-update
  edits:
    - {file: bmc/bios.go, find: " && layout.version == b.system.BIOSVersion", replace: ""}
  caughtBy: bios-registry-is-found
  saying: "where 2 should; the last: instance prod sent GET"

# The registry is read in every pass.
- name: bios-registry-never-kept
  edits:
    - {file: bmc/bios.go, find: "b.conn.biosLayouts[b.system.URI] = layout", replace: ""}
  caughtBy: bios-registry-is-found
  saying: "where 1 should; the last: instance prod sent GET"

# A BIOS password is taken, although it cannot be read back.
- name: attribute-password-managed
  edits:
    - file: bmc/registry.go
      find: "return nil, errors.New(\"a password cannot be read back, so it cannot be managed\")"
      replace: "return text, nil"
  caughtBy: bios-values-are-checked
  saying: "must be at most 10; SriovEnabled"

# Any text passes for an enumeration.
- name: attribute-choices-unchecked
  edits:
    - {file: bmc/registry.go, find: "len(choices) > 0 && !", replace: "len(choices) == 0 && !"}
  caughtBy: bios-values-are-checked
  saying: "no such attribute; PxeRetryCount"

# The lowest allowed value is refused.
- name: attribute-lower-bound-excluded
  edits:
    - {file: bmc/registry.go, find: "value < *lower", replace: "value <= *lower"}
  caughtBy: bios-values-are-checked
  saying: "reason SettingsValidationFailed: PxeRetryCount: the value must be at least 0"

# The highest allowed value is refused.
- name: attribute-upper-bound-excluded
  edits:
    - {file: bmc/registry.go, find: "value > *upper", replace: "value >= *upper"}
  caughtBy: bios-values-are-checked
  saying: "PxeRetryCount: the value must be at most 10"

# A length is counted in bytes.
- name: attribute-length-in-bytes
  edits:
    - {file: bmc/registry.go, find: "len([]rune(text))", replace: "len(text)"}
  caughtBy: bios-values-are-checked
  saying: "reason SettingsValidationFailed: AdminPhone: the length must be at most 64"

# Without a registry, a number is sent as text.
- name: attribute-types-not-inferred
  edits:
    - {file: bmc/registry.go, find: "return schemas.IntegerAttributeType", replace: "return schemas.StringAttributeType"}
  caughtBy: bios-registry-is-found
  saying: 'BMC bare: pendingBios.ProcTurboMode is absent, not "Disabled"'

# A registry under its usual name is not found.
- name: registry-only-by-exact-name
  edits:
    - {file: bmc/registry_read.go, find: "return strings.Contains(id, name)", replace: "return strings.EqualFold(id, name)"}
  caughtBy: bios-registry-is-found
  saying: "reason WaitingForGate: to change PxeRetryCount"

# What someone else has staged is looked for only at the start.
- name: bios-foreign-values-checked-once
  edits:
    - file: controller/biossettings/managed.go
      find: "; len(foreign) > 0 {"
      replace: "; len(foreign) > 0 && m.settings.Status.State != v1alpha1.SettingsInProgress {"
  caughtBy: bios-is-checked-at-every-stage
  saying: "BIOSSettings/tune: condition Ready is False, reason WaitingForMaintenance"

# Pending values that cannot be read count as none.
- name: bios-pending-empty-on-error
  edits:
    - {file: bmc/bios.go, find: "!b.isIdleAMI(layout, err)", replace: "false"}
  caughtBy: failed-reads-keep-the-gate-open
  saying: "BIOSSettings/tune-unmanaged-pending: it has no condition Ready"

# A maintenance that the Server names will do before it has begun.
- name: bios-written-before-the-maintenance
  edits:
    - file: controller/lifecycle/maintenances.go
      find: "maintenance.Status.State == v1alpha1.MaintenanceInMaintenance && "
      replace: ""
  caughtBy: bios-needs-its-maintenance-at-each-step
  saying: "(WriteBIOS) to BMC node"

# An immutable attribute counts as writable.
- name: attribute-immutable-accepted
  edits:
    - {file: bmc/registry_locks.go, find: " && !attribute.Immutable", replace: ""}
  caughtBy: bios-follows-odd-registries
  saying: "BIOSSettings/tune-unmanaged-strict: condition Ready"
