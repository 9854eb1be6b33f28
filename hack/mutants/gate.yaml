# Bugs in the gate of an unmanaged host, and in its status. mutants.yaml explains the format.

# A BMC write no longer confirms that its Server, UnmanagedServer or BMCUser is unchanged.
- name: no-confirm-before-write
  edits:
    - {file: access/guard.go, find: "range w.decidedOn() {", replace: "range w.decidedOn()[:0] {"}
  caughtBy: gate-closed-once-it-is-taken
  saying: "(WriteBIOS) to BMC node"

# An opening that was spent admits another write.
- name: spent-opening-admits
  edits:
    - file: controller/lifecycle/gate.go
      find: 'g.ahead == nil && !g.isSpentBy(g.change)'
      replace: "g.ahead == nil"
  caughtBy: spent-opening-admits-nothing
  saying: "(WriteBIOS) to BMC node"

# The value True opens the gate too.
- name: gate-opens-in-any-case
  edits:
    - file: controller/lifecycle/gate.go
      find: 'g.Host.Annotations[v1alpha1.MaintenanceReadyAnnotation] == "true"'
      replace: 'strings.EqualFold(g.Host.Annotations[v1alpha1.MaintenanceReadyAnnotation], "true")'
  caughtBy: gate-holds-the-bios-write
  saying: "maintenance-gate"

# Any value of the annotation is removed.
- name: gate-loses-other-values
  edits:
    - {file: controller/lifecycle/gate.go, find: "if g.IsOpen() {", replace: "if true {"}
  caughtBy: gate-holds-the-bios-write
  saying: 'maintenance-ready is absent, not "True"'

# The name of the opening stays, so the next one counts as spent.
- name: gate-opening-left-behind
  edits:
    - file: controller/lifecycle/gate.go
      find: "delete(g.Host.Annotations, v1alpha1.GateOpeningAnnotation)"
      replace: ""
  caughtBy: bios-write-is-read-back
  saying: 'gate-opening is "'

# The opening gets no name before the write.
- name: gate-not-taken
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "j.gate.Take(ctx)", replace: "ctx.Err()"}
  caughtBy: bios-write-is-read-back
  saying: "UnmanagedServer/node: expr is not true"

# The status does not record the opening as spent.
- name: gate-opening-not-recorded
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "if gate.IsOurs() {", replace: "if false {"}
  caughtBy: bios-write-is-read-back
  saying: "BIOSSettings/tune: expr fails: no such key: spentOpening"

# The gate closes before the status says what happened.
- name: gate-closed-before-status
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "outcome.Then = gate.Leave", replace: "_ = gate.Leave(ctx)"}
  caughtBy: gate-outlasts-a-slow-api-server
  saying: 'maintenance-ready is absent, not "true"'

# A busy BMC uses the opening up.
- name: gate-closed-by-an-error
  edits:
    - file: controller/biossettings/unmanaged.go
      find: "\treturn outcome, err\n"
      replace: "\tif err != nil {\n\t\t_ = j.gate.Leave(ctx)\n\t}\n\treturn outcome, err\n"
  caughtBy: busy-bmc-keeps-the-gate-open
  saying: "where at least 3 should; the last: instance prod sent PATCH"

# An opening is spent on settings that the cache shows, although they have changed.
- name: gate-trusts-cached-settings
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "range rivals {", replace: "range rivals[:0] {"}
    - {file: controller/biossettings/unmanaged.go, find: "own); err != nil {", replace: "own); err != nil && false {"}
    - {file: access/guard.go, find: "!isBMC && w.cause != w.host", replace: "!isBMC && false"}
  caughtBy: gate-outlasts-a-slow-api-server
  saying: "it happened: BMC node matched"

# Two BIOSSettings work on one unmanaged host.
- name: gate-shared-by-rivals
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "conflict.EndsPass() {", replace: "false {"}
  caughtBy: one-settings-object-per-host
  saying: before the gate opens

# The settings of other hosts count as rivals.
- name: gate-rivals-from-any-host
  edits:
    - file: controller/lifecycle/lock.go
      find: ", client.MatchingFields{TargetIndex: TargetKey(change)}"
      replace: ""
  caughtBy: set-follows-its-hosts
  saying: "BIOSSettings"

# A refusal is replaced by WaitingForGate in the next pass.
- name: gate-refusal-forgotten
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "; found {", replace: "; found && false {"}
  caughtBy: bios-write-is-read-back
  saying: "reason WaitingForGate"

# Staged values are looked at only at the next resync.
- name: gate-reboot-not-polled
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "loop.Poll(", replace: "loop.Wait("}
  caughtBy: bios-write-is-read-back
  saying: "where at least 4 should"

# A deleted UnmanagedServer keeps its session.
- name: unmanaged-session-kept
  edits:
    - file: controller/unmanagedserver/controller.go
      find: "c.Access.Release(&v1alpha1.UnmanagedServer{"
      replace: "c.Access.Release(&v1alpha1.Server{"
  caughtBy: status-follows-the-host
  saying: "BMC node: sessions is 1, not 0"

# An UnmanagedServer is not woken when its secret appears.
- name: unmanaged-secret-not-watched
  edits:
    - file: controller/unmanagedserver/controller.go
      find: "\t\tWatches(&v1alpha1.BMCSecret{}, related).\n"
      replace: ""
  caughtBy: status-follows-the-host
  saying: 'reason NotFound: BMCSecret "node" not found'

# The status shows the stock number as the serial number.
- name: unmanaged-serial-from-sku
  edits:
    - file: controller/unmanagedserver/controller.go
      find: "hardware.System.SerialNumber"
      replace: "hardware.System.SKU"
  caughtBy: status-follows-the-host
  saying: 'UnmanagedServer/node: status.serialNumber is "SKU-0001", not "S-1"'

# An opening that could not be taken admits a write.
- name: gate-used-untaken
  edits:
    - file: controller/biossettings/unmanaged.go
      find: "return loop.Continue(), j.gate.Take(ctx)"
      replace: "_ = j.gate.Take(ctx)\n\t\treturn loop.Continue(), nil"
  caughtBy: gate-outlasts-a-failing-api-server
  saying: "(WriteBIOS) to BMC node"

# An opening admits a write after its time.
- name: gate-expiry-ignored
  edits:
    - {file: controller/lifecycle/gate.go, find: "if g.HasExpired() {", replace: "if false {"}
  caughtBy: expired-opening-admits-nothing
  saying: "(WriteBIOS) to BMC node"

# A time that cannot be read never comes.
- name: gate-unreadable-expiry-lasts
  edits:
    - {file: controller/lifecycle/gate.go, find: "(err != nil || g.Clock", replace: "(err == nil && g.Clock"}
  caughtBy: expired-opening-admits-nothing
  saying: "(WriteBIOS) to BMC node"

# An expired gate stays open while the BMC fails.
- name: gate-expired-stays-open
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "&& gate.HasExpired() {", replace: "&& false {"}
  caughtBy: expired-opening-admits-nothing
  saying: "it is closed although the BMC fails"

# The time stays, and would end the next opening.
- name: gate-expiry-left-behind
  edits:
    - file: controller/lifecycle/gate.go
      find: "delete(g.Host.Annotations, v1alpha1.GateExpiresAnnotation)"
      replace: ""
  caughtBy: expired-opening-admits-nothing
  saying: "gate-expires"

# Values are staged beside someone else's.
- name: gate-ignores-foreign-values
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "if refusal.EndsPass() {", replace: "if refusal.EndsPass() && false {"}
  caughtBy: foreign-staged-values-stop-a-write
  saying: "(WriteBIOS) to BMC node"

# The refusal gives way to WaitingForGate in the next pass.
- name: gate-foreign-values-forgotten
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "&& !wasRefused {", replace: "&& (true || wasRefused) {"}
  caughtBy: foreign-staged-values-stop-a-write
  saying: "reason WaitingForGate"

# What is staged on an unmanaged host is not recorded, so it later passes for someone else's.
- name: gate-staged-values-unrecorded
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "j.recordStaged(ctx, j.gate.Client, own)", replace: "ctx.Err()"}
  caughtBy: foreign-staged-values-stop-a-write
  saying: "status.staged"

# Values of an earlier spec stay staged.
- name: gate-takes-nothing-back
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "j.takeBack(j.steps)", replace: "bmc.Values{}"}
  caughtBy: foreign-staged-values-stop-a-write
  saying: "pendingBios"

# Values that are in force still count as staged.
- name: gate-staged-values-kept
  edits:
    - {file: controller/biossettings/unmanaged.go, find: "j.forgetSpent()", replace: ""}
  caughtBy: foreign-staged-values-stop-a-write
  saying: "status.staged"
