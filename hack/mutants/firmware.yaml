# Bugs in firmware updates, and in the turns at a gate. mutants.yaml explains the format.

# A power request or a restart passes the guard during a flash.
- name: flash-hold-not-guarded
  edits:
    - {file: access/guard.go, find: "r.checkHolds(ctx, holder, w)", replace: "ctx.Err()"}
  caughtBy: nothing-interrupts-a-flash
  saying: "flash-undisturbed"

# A BIOS update stops the BMC's other hosts too.
- name: flash-holds-other-hosts
  edits:
    - {file: access/hold.go, find: " || !w.isUpdate && !hold.covers(w.host)", replace: ""}
  caughtBy: nothing-interrupts-a-flash
  saying: "eventually bmc: node, system: 1"

# Once the update has asked for its reboot, any power request is let through.
- name: flash-reboot-admits-all
  edits:
    - {file: access/hold.go, find: "if w.system.Power != v1alpha1.PowerStateOn {", replace: "if true {"}
  caughtBy: nothing-interrupts-a-flash
  saying: "Server/node-system-0, condition: {type: Ready, reason: Flashing}, within: 10s"

# A BMC's restart is spent on a request that the guard stops.
- name: flash-swallows-a-restart
  edits:
    - {file: controller/bmc/restart.go, find: "(operation != \"\" || readErr != nil) &&", replace: "false &&"}
  caughtBy: nothing-interrupts-a-flash
  saying: "condition: {type: Reset, reason: Flashing}"

# So is a Server's operation.
- name: flash-swallows-an-operation
  edits:
    - {file: controller/server/operations.go, find: "h.hardware.Flashing(ctx, h.Access.Directory, h.server)", replace: "ctx.Err()"}
  caughtBy: nothing-interrupts-a-flash
  saying: "the operations are kept for later"

# The hold stays after the update.
- name: flash-hold-kept
  edits:
    - {file: controller/firmware/hold.go, find: "if j.isBusy() || j.isPreparing {", replace: "if true {"}
  caughtBy: nothing-interrupts-a-flash
  saying: "eventually request: {op: ResetManager}"

# The hold on another object of the machine is not seen.
- name: flash-hold-of-a-twin-unseen
  edits:
    - {file: access/hold.go, find: "append(others, holder)", replace: "append(others[:0], holder)"}
  caughtBy: one-update-at-a-time
  saying: "reason: Flashing, message: BIOSVersion/node"

# A hold outlasts its time.
- name: flash-hold-never-ends
  edits:
    - file: access/hold.go
      find: "time.Now().Before(hold.Until.Time)"
      replace: "time.Now().Before(hold.Until.Time) || hold.By != \"\""
  caughtBy: one-update-at-a-time
  saying: "BIOSVersion/gone is installing"

# An image is sent while the BMC runs another update.
- name: flash-beside-a-running-task
  edits:
    - {file: controller/firmware/send.go, find: "bmc.TaskRunning }); i >= 0 {", replace: "bmc.TaskRunning }); i >= 0 && false {"}
  caughtBy: one-update-at-a-time
  saying: "flash-undisturbed"

# On a BMC with two hosts, the BMC chooses whose BIOS it is.
- name: flash-names-no-host
  edits:
    - {file: bmc/firmware.go, find: "\t\treturn named, err\n", replace: "\t\treturn []string{\"\"}, err\n"}
  caughtBy: one-update-at-a-time
  saying: "flashed-once"

# Another host's staged image passes for the host's own.
- name: flash-staged-of-any-host
  edits:
    - {file: bmc/firmware_inventory.go, find: "(ofThisHost || !ofAHost)", replace: "(true || ofThisHost || !ofAHost)"}
  caughtBy: one-update-at-a-time
  saying: "BIOSVersion/inline: status.state is \"InProgress\""

# The request goes out before its record is stored.
- name: flash-not-recorded-first
  edits:
    - file: controller/firmware/send.go
      find: "flash.RequestTime.Time)\n\tif err := j.Client.UpdateStatus(ctx, j.object); err"
      replace: "flash.RequestTime.Time)\n\tif err := ctx.Err(); err"
  caughtBy: update-is-read-back
  saying: "the intent is stored"

# A refusal is believed, although the BMC has a task for the request.
- name: flash-refusal-believed
  edits:
    - {file: controller/firmware/send.go, find: "if answered && !failure.Unsent {", replace: "if false {"}
  caughtBy: update-is-read-back
  saying: "5 of 7 pass"

# After a lost reply, the tasks are not read.
- name: flash-lost-task-unsought
  edits:
    - {file: controller/firmware/send.go, find: "case len(tasks) > 0:", replace: "case false:"}
  caughtBy: update-is-read-back
  saying: "5 of 7 pass"

# Any error counts as a request that started nothing.
- name: flash-error-means-untaken
  edits:
    - {file: controller/firmware/send.go, find: "case bmc.WasNotTaken(sendErr):", replace: "case true:"}
  caughtBy: unknown-update-is-not-repeated
  saying: "reason: OutcomeUnknown"

# The retry budget pays for a request whose outcome is unknown.
- name: flash-unknown-is-retried
  edits:
    - {file: controller/lifecycle/budget.go, find: "return !IsFinal(waiterOf(change).flash)", replace: "return true"}
    - file: controller/firmware/record.go
      find: "case lifecycle.IsFinal(flash) &&"
      replace: "case false && lifecycle.IsFinal(flash) &&"
  caughtBy: unknown-update-is-not-repeated
  saying: "neither the budget nor the edit has begun another attempt"

# Any edit sends it again.
- name: flash-unknown-forgotten-by-an-edit
  edits:
    - file: controller/firmware/record.go
      find: "case lifecycle.IsFinal(flash) &&"
      replace: "case false && lifecycle.IsFinal(flash) &&"
  caughtBy: unknown-update-is-not-repeated
  saying: "neither the budget nor the edit has begun another attempt"

# A request that arrives late is not taken up.
- name: flash-late-request-missed
  edits:
    - {file: controller/firmware/record.go, find: "\t\treturn found\n", replace: "\t\treturn found && false\n"}
  caughtBy: unknown-update-is-not-repeated
  saying: "BIOSVersion/late: status.state is \"Failed\""

# A record whose request was never sent ends as unknown.
- name: flash-unsent-counts-as-unknown
  edits:
    - file: controller/firmware/follow.go
      find: "slices.ContainsFunc(j.memory.untaken, flash.RequestTime.Time.Equal)"
      replace: "false"
  caughtBy: unsent-update-is-sent-later
  saying: "reason OutcomeUnknown"

# A task may run for ever.
- name: flash-task-has-no-deadline
  edits:
    - {file: controller/firmware/follow.go, find: "\tif isOverdue {", replace: "\tif false {"}
  caughtBy: every-wait-has-a-deadline
  saying: "BIOSVersion/endless: status.state is \"InProgress\""

# So may the waits before the request.
- name: flash-preparing-has-no-deadline
  edits:
    - file: controller/firmware/record.go
      find: "LastTransitionTime.Time) > j.Options.Timeout {"
      replace: "LastTransitionTime.Time) > time.Hour {"
  caughtBy: every-wait-has-a-deadline
  saying: "BIOSVersion/dead: status.state is \"InProgress\""

# So may a silent BMC.
- name: flash-silence-has-no-deadline
  edits:
    - {file: controller/firmware/record.go, find: "case j.isBusy() && j.inPhaseFor() > j.Options.Timeout:", replace: "case false:"}
  caughtBy: every-wait-has-a-deadline
  saying: "BIOSVersion/silent: status.state is \"InProgress\""

# So may a host that does not go off.
- name: flash-reboot-has-no-deadline
  edits:
    - file: controller/firmware/follow.go
      find: "loop.Outcome {\n\tif j.inPhaseFor() > j.Options.Timeout {"
      replace: "loop.Outcome {\n\tif false {"
  caughtBy: every-wait-has-a-deadline
  saying: "BIOSVersion/stuck: status.state is \"InProgress\""

# A reboot counts as success, whatever the version.
- name: flash-version-not-read-back
  edits:
    - file: controller/firmware/bios.go
      find: "if j.runsFlashed() {"
      replace: "if j.runsFlashed() || j.status.Flash.Phase == v1alpha1.FlashVerifying {"
  caughtBy: every-wait-has-a-deadline
  saying: "BIOSVersion/wrong"

# An edit forgets the image that is being written.
- name: flash-forgotten-by-an-edit
  edits:
    - {file: controller/firmware/record.go, find: "case flash.IsUnderWay():", replace: "case false:"}
  caughtBy: flash-outlasts-edits
  saying: "status.flash.version is absent"

# So does a deletion.
- name: flash-dropped-by-a-deletion
  edits:
    - {file: controller/firmware/job.go, find: "return !j.isBusy() || j.isAbandoned", replace: "return true"}
  caughtBy: flash-outlasts-edits
  saying: "2 of 2 pass, where 3 should"

# The first to finish closes the gate on the others.
- name: gate-closed-on-the-next
  edits:
    - {file: controller/lifecycle/turns.go, find: "return len(later) > 0, err", replace: "return len(later) < 0, err"}
  caughtBy: gate-is-left-to-the-next
  saying: "the settings have yet to have their turn"

# Nobody waits for those ahead.
- name: gate-has-no-order
  edits:
    - {file: controller/lifecycle/turns.go, find: "waiterOf(other).place < own && !g.isSpentBy(other)", replace: "false"}
  caughtBy: gate-stays-open-during-a-flash
  saying: "reason: WaitingForTurn"

# An expired gate is closed while an image is written.
- name: gate-closed-during-a-flash
  edits:
    - {file: controller/firmware/gates.go, find: "gate.HasTurn() && !j.isBusy() && (isDone", replace: "gate.HasTurn() && (isDone"}
  caughtBy: gate-stays-open-during-a-flash
  saying: "flash-undisturbed"

# An update that is ignored in the middle of its flash loses its turn.
- name: gate-lost-by-an-ignored-flash
  edits:
    - {file: controller/lifecycle/turns.go, find: "if g.IsTakenBy(change) && waiterOf", replace: "if false && waiterOf"}
  caughtBy: gate-stays-open-during-a-flash
  saying: "flash-undisturbed"

# An ignored update keeps the others from the gate.
- name: gate-blocked-by-an-ignored-update
  edits:
    - file: controller/lifecycle/turns.go
      find: " || access.Suspension(change) != nil"
      replace: " || access.Suspension(change) != nil && false"
  caughtBy: gate-stays-open-during-a-flash
  saying: "reason WaitingForTurn"

# Settings are staged beside a new BIOS.
- name: settings-beside-a-staged-bios
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "update != \"\" {", replace: "false {"}
  caughtBy: gate-stays-open-during-a-flash
  saying: "(WriteBIOS) to BMC node"

# An image is sent through a closed gate.
- name: flash-through-a-closed-gate
  edits:
    - {file: controller/firmware/gates.go, find: "!gate.Admits() && !finishes {", replace: "!gate.Admits() && !finishes && false {"}
    - file: controller/firmware/gates.go
      find: "range j.gates {\n\t\tif err := gate.Take"
      replace: "range j.gates[:0] {\n\t\tif err := gate.Take"
  caughtBy: one-opening-serves-all-in-order
  saying: "maintenance-gate"

# A BMC is flashed under a host that no object stands for.
- name: bmc-flash-under-a-stranger
  edits:
    - {file: access/firmware.go, find: "if system.Bootable && !isManaged", replace: "if false && !isManaged"}
  caughtBy: bmc-update-needs-every-host
  saying: "maintenance-gate"

# The guard does not read the gates again.
- name: bmc-flash-trusts-read-gates
  edits:
    - {file: access/guard.go, find: "r.confirmHosts(ctx, holder, w.hosts)", replace: "ctx.Err()"}
  caughtBy: bmc-update-needs-every-host
  saying: "(Update) to BMC node"

# One read of the new version is enough.
- name: bmc-flash-believes-one-read
  edits:
    - {file: controller/firmware/bmc.go, find: "reads.count >= steadyReads", replace: "reads.count >= 1"}
  caughtBy: bmc-must-be-back-for-good
  saying: "the reads are at least two seconds apart"

# A BMC's settings keep their maintenances from its update.
- name: bmc-settings-before-firmware
  edits:
    - {file: controller/bmcsettings/job.go, find: "update.Status.State == v1alpha1.FirmwareInProgress", replace: "false"}
  caughtBy: bmc-must-be-back-for-good
  saying: "reason WaitingForMaintenance"

# An image is sent although another is staged.
- name: flash-over-a-staged-image
  edits:
    - {file: controller/firmware/send.go, find: "if len(staged) == 0 ||", replace: "if true ||"}
  caughtBy: staged-image-is-not-disturbed
  saying: "matched, where 1 should"

# An image that is staged already is sent again.
- name: flash-staged-sent-again
  edits:
    - {file: controller/firmware/send.go, find: "if slices.ContainsFunc(j.stagedIn(survey), j.isWanted) {", replace: "if false {"}
  caughtBy: staged-image-is-not-disturbed
  saying: "2 matched, where 1 should"

# What the BMC says of an image is shown as it is.
- name: image-credentials-shown
  edits:
    - {file: controller/firmware/job.go, find: "j.hardware.Hide, j.wasRead = j.hider(ctx), true", replace: "j.wasRead = true"}
  caughtBy: image-credentials-stay-secret
  saying: "secrets-kept"

# The user name and the password are swapped.
- name: image-credentials-swapped
  edits:
    - file: controller/firmware/image.go
      find: "= string(username), string(password)"
      replace: "= string(password), string(username)"
  caughtBy: image-credentials-stay-secret
  saying: "refused the user name or the password"

# metal-operator's conditions are not read.
- name: flash-take-over-starts-afresh
  edits:
    - {file: controller/firmware/job.go, find: "\tj.takeOver()\n", replace: ""}
  caughtBy: update-is-taken-over
  saying: "flashed-once"

# A request that metal-operator did not live to record is sent again.
- name: flash-take-over-trusts-silence
  edits:
    - {file: controller/firmware/takeover.go, find: "case is(v1alpha1.ConditionResetIssued):", replace: "case false:"}
  caughtBy: update-is-taken-over
  saying: "flashed-once"

# An opening that an update has spent admits its next attempt.
- name: flash-in-a-spent-opening
  edits:
    - {file: controller/firmware/gates.go, find: "if len(spent) > 0 {", replace: "if false {"}
  caughtBy: retry-spares-an-unmanaged-bmc
  saying: "failedAttempts is 2, not 1"

# A BIOS update restarts the BMC of an unmanaged host.
- name: flash-recovery-restarts-any-bmc
  edits:
    - file: access/firmware.go
      find: "if system.Bootable && !isManaged && !isGated {"
      replace: "if system.Bootable && !isManaged && !isGated && firmware.restart.host == nil {"
    - file: access/firmware.go
      find: "if !hosts.accounted || !unchanged {"
      replace: "if !hosts.accounted || !unchanged && len(hosts.gated) > 0 {"
  caughtBy: retry-spares-an-unmanaged-bmc
  saying: "(ResetManager) to BMC node"

# The cache's word is taken for the maintenance.
- name: flash-trusts-a-cached-maintenance
  edits:
    - {file: controller/firmware/send.go, find: "j.run.ConfirmWindow(ctx)", replace: "ctx.Err()"}
  caughtBy: update-shares-a-maintenance
  saying: "path: /redfish/v1/UpdateService"

# Settings begin under the maintenance of a running update.
- name: settings-begin-during-a-flash
  edits:
    - {file: controller/biossettings/managed.go, find: "if hasNext && m.flashing != nil", replace: "if false && m.flashing != nil"}
  caughtBy: update-shares-a-maintenance
  saying: "BIOSSettings/tune"

# A host is taken from its tenant for a BMC that cannot be updated.
- name: flash-takes-hosts-in-vain
  edits:
    - {file: controller/firmware/send.go, find: "} else if !offered {", replace: "} else if !offered && false {"}
  caughtBy: update-that-cannot-be-sent-takes-no-host
  saying: "never objects: ServerMaintenance"

# The failure of an image counts against the spec that has replaced it.
- name: flash-failure-outlasts-its-spec
  edits:
    - {file: controller/firmware/record.go, find: "flash != nil && !j.isOfSpec(flash) {", replace: "flash != nil && false {"}
  caughtBy: flash-outlasts-edits
  saying: "the failure of the old image"

# An update that is given up holds its host until the deadline.
- name: flash-cannot-be-given-up
  edits:
    - {file: controller/firmware/bios.go, find: ", j.isGivenUp(task):", replace: ":"}
  caughtBy: wrong-version-can-be-given-up
  saying: "BIOSVersion/corrected"

# A set leaves a withdrawn image with a child that only waits for its host.
- name: set-keeps-a-withdrawn-image
  edits:
    - {file: controller/fanout/state.go, find: "\t\treturn AwaitingHosts", replace: "\t\treturn InProgress"}
  caughtBy: withdrawn-image-is-not-sent
  saying: "BMCVersion/all-a"

# A set is Ready although another object keeps a target on an old version.
- name: set-overlooks-an-outdated-target
  edits:
    - {file: controller/fanout/pass.go, find: "p.kind.SameGoal != nil &&", replace: "false &&"}
  caughtBy: withdrawn-image-is-not-sent
  saying: "reason: Conflict"

# A set that is made again does not count the children of the last.
- name: rollout-forgets-deleted-children
  edits:
    - {file: controller/fanout/rollout.go, find: "range p.others {", replace: "range p.others[:0] {"}
  caughtBy: new-set-counts-the-old-children
  saying: "the old child has the only place"

# A hold outlasts its update.
- name: stray-hold-stays
  edits:
    - {file: access/stray_hold.go, find: "return r.SetHold(ctx, holder, nil)", replace: "return nil"}
  caughtBy: stray-hold-ends-with-the-flash
  saying: "eventually request: {op: ResetManager}"

# A hold goes with its update, although the image is still being written.
- name: stray-hold-ends-early
  edits:
    - {file: access/stray_hold.go, find: "err == nil && !survey.IsRunning()", replace: "err == nil || !survey.IsRunning()"}
  caughtBy: stray-hold-ends-with-the-flash
  saying: "flash-undisturbed"

# A deleted update lets go of a host whose task is still at work.
- name: given-up-while-task-works
  edits:
    - file: controller/firmware/bios.go
      find: "return !isWanted && task.Progress >= bmc.TaskDone && j.inPhaseFor()"
      replace: "return !isWanted && j.inPhaseFor()"
  caughtBy: wrong-version-can-be-given-up
  saying: "the host may still be installing the image"

# The time that a BMC was away counts towards its settle time.
- name: settle-time-includes-bmc-downtime
  edits:
    - file: controller/firmware/bmc.go
      find: "hasSettled := min(j.inPhaseFor(), j.Pace.Clock.Since(reads.first)) > j.Options.Settle"
      replace: "hasSettled := j.inPhaseFor() > j.Options.Settle"
  caughtBy: settle-time-starts-with-the-bmc
  saying: "it is not restarted"

# A task that is gone counts as written, while the BMC lists an update at work.
- name: silent-task-ignores-running-update
  edits:
    - file: controller/firmware/follow.go
      find: "case err != nil || survey.IsRunning():"
      replace: "case err != nil:"
  caughtBy: task-list-outranks-task-ids
  saying: "the image is not taken for written"

# A running task is overlooked if its id was in use before the request.
- name: reused-task-id-is-an-old-task
  edits:
    - file: bmc/firmware_tasks.go
      find: "return slices.Contains(earlier, task.listedAs) && task.Progress != TaskRunning"
      replace: "return slices.Contains(earlier, task.listedAs)"
  caughtBy: task-list-outranks-task-ids
  saying: "the task with the old id is taken up"

# Another image for the same version gets no new attempt.
- name: new-image-is-the-same-attempt
  edits:
    - file: controller/firmware/record.go
      find: "return flash.Version == j.spec.Version && flash.ImageDigest == j.imageDigest()"
      replace: "return flash.Version == j.spec.Version"
  caughtBy: next-attempt-is-the-users-choice
  saying: "the right image is sent"

# A policy of no retries gets the default budget.
- name: zero-attempts-means-the-default
  edits:
    - file: controller/lifecycle/budget.go
      find: "if policy != nil && policy.MaxAttempts != nil {"
      replace: "if policy != nil && policy.MaxAttempts != nil && *policy.MaxAttempts > 0 {"
  caughtBy: next-attempt-is-the-users-choice
  saying: "the failure stands"

# What may be a leftover is overlooked without Force, and any staged image with it.
- name: force-overlooks-every-staged-image
  edits:
    - file: controller/firmware/send.go
      find: "return image.MayBeLeftover && j.spec.UpdatePolicy == v1alpha1.UpdatePolicyForce"
      replace: "return image.MayBeLeftover || j.spec.UpdatePolicy == v1alpha1.UpdatePolicyForce"
  caughtBy: force-overlooks-only-leftovers
  saying: "both wait"

# An object with Conflict keeps a turn at the gate, which it never takes.
- name: conflicting-change-has-a-turn
  edits:
    - file: controller/lifecycle/turns.go
      find: " || access.Suspension(change) != nil || reasonOf(change) == v1alpha1.ReasonConflict"
      replace: " || access.Suspension(change) != nil"
  caughtBy: gate-is-left-to-the-next
  saying: "the settings close the gate"

# A new update keeps the hold of a vanished one of its name alive.
- name: stray-hold-kept-by-namesake
  edits:
    - file: access/stray_hold.go
      find: "err != nil || update.GetUID() != h.UID {"
      replace: "err != nil {"
  caughtBy: stray-hold-ends-with-the-flash
  saying: "the hold of its namesake ends"

# A staged BIOS times out unless its task waits for the boot too.
- name: staged-bios-needs-both-signs
  edits:
    - file: controller/firmware/bios.go
      find: "!survey.HasOwnStaged() && task.Progress != bmc.TaskAwaitsBoot"
      replace: "!survey.HasOwnStaged() || task.Progress != bmc.TaskAwaitsBoot"
  caughtBy: staged-bios-waits-for-its-boot
  saying: "years later it still waits"

# An empty version during the boot counts as a wrong one.
- name: blank-version-is-a-mismatch
  edits:
    - file: controller/firmware/follow.go
      find: "if version != \"\" && flash.PreviousVersion != \"\" && version != flash.PreviousVersion {"
      replace: "if flash.PreviousVersion != \"\" && version != flash.PreviousVersion {"
  caughtBy: staged-bios-waits-for-its-boot
  saying: "an empty version is no other version"

# A wait for a gate counts against the deadline of an earlier wait for hardware.
- name: clock-runs-while-waiting-for-others
  edits:
    - file: controller/firmware/job.go
      find: "\tj.stopClockIfWaitingForOthers(outcome)\n"
      replace: ""
  caughtBy: staged-bios-waits-for-its-boot
  saying: "the clock of the first wait is stopped"

# The retry budget pays for an image that was sent, and timed out.
- name: timed-out-flash-is-retried
  edits:
    - file: controller/lifecycle/budget.go
      find: "flash.Failure != v1alpha1.ReasonUpgradeTaskFailed && flash.Failure != v1alpha1.ReasonUpgradeIssueFailed"
      replace: "(flash.Failure == v1alpha1.ReasonOutcomeUnknown || flash.Failure == v1alpha1.ReasonVersionMismatch)"
  caughtBy: staged-bios-waits-for-its-boot
  saying: "the budget pays for no second image"

# A gate that expires while the image is written keeps the BMC from its restart.
- name: expired-gate-stops-bmc-restart
  edits:
    - file: controller/firmware/gates.go
      find: "gate.IsOurs() && gate.HasTurn(); !gate.Admits()"
      replace: "gate.IsOurs() && gate.Admits(); !gate.Admits()"
  caughtBy: bmc-restart-outlasts-the-gate
  saying: "it is restarted into the image"

# The hold is not extended for each phase.
- name: hold-counts-from-the-request
  edits:
    - file: controller/firmware/hold.go
      find: "return j.setHold(ctx, flash.PhaseTime, isRebooting)"
      replace: "return j.setHold(ctx, flash.RequestTime, isRebooting)"
  caughtBy: nothing-interrupts-a-flash
  saying: "the hold has not run out"

# Of a secret that holds another, only that part is hidden.
- name: shortest-secret-hidden-first
  edits:
    - file: controller/firmware/image.go
      find: "return len(b) - len(a)"
      replace: "return len(a) - len(b)"
  caughtBy: image-credentials-stay-secret
  saying: "s1gned"

# A second edit forgets that the BMC is to be restarted after a failed task.
- name: second-edit-forgets-owed-restart
  edits:
    - file: controller/firmware/record.go
      find: "condition.Type != v1alpha1.ConditionReady && (condition.Type != v1alpha1.ConditionResetIssued || condition.Status == metav1.ConditionTrue)"
      replace: "condition.Type != v1alpha1.ConditionReady"
  caughtBy: next-attempt-is-the-users-choice
  saying: "the BMC was restarted after the failed task"

# Any 503 counts as a request that started nothing.
- name: any-503-means-not-taken
  edits:
    - file: bmc/firmware.go
      find: "failure.Status == http.StatusServiceUnavailable && saysBusy.MatchString(failure.codes+\" \"+failure.Message)"
      replace: "failure.Status == http.StatusServiceUnavailable"
  caughtBy: unknown-update-is-not-repeated
  saying: "a 503 that gives no reason is no refusal"

# A task that asks for a reset counts as staged while it still runs.
- name: running-task-counts-as-staged
  edits:
    - file: bmc/firmware_tasks.go
      find: "case awaits && state != \"Running\" && task.Progress < TaskAwaitsBoot:"
      replace: "case awaits && task.Progress < TaskAwaitsBoot:"
  caughtBy: task-list-outranks-task-ids
  saying: "the image is not taken for written"

# An update that is ignored before its request keeps the machine until the hold runs out.
- name: ignored-update-keeps-its-hold
  edits:
    - {file: access/stray_hold.go, find: "Suspension(update) == nil || status.Flash.IsUnderWay()", replace: "status != nil"}
  caughtBy: ignored-update-lets-the-machine-go
  saying: "the hold ends"

# An ignored update loses its hold while the host installs its image.
- name: ignored-flash-loses-its-hold
  edits:
    - {file: access/stray_hold.go, find: "|| status.Flash.IsUnderWay()", replace: "|| status == nil"}
  caughtBy: ignored-update-lets-the-machine-go
  saying: "the hold stays"

# A corrected update on an unmanaged host waits for its old version until the deadline.
- name: unmanaged-update-is-not-given-up
  edits:
    - {file: controller/firmware/bios.go, find: " || j.isGivenUp(task) {", replace: " {"}
  caughtBy: wrong-version-can-be-given-up
  saying: "an unmanaged host is given up too"
