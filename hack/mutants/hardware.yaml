# Bugs that show when hardware is replaced, or leaves a property out. mutants.yaml explains the format.

# A Server is made again with the UUID of a board that has gone.
- name: replaced-board-remembered
  edits:
    - {file: bmc/system.go, find: "r.conn.survey.systems[i] = described", replace: "_ = i"}
  caughtBy: board-swap
  saying: "spec.systemUUID is"

# A BMC whose manager names no manufacturer cannot be restarted over SSH.
- name: vendor-only-from-the-manager
  edits:
    - {file: bmc/manager.go, find: "r.conn.manufacturerOf(client, manager)", replace: "manager.Manufacturer"}
  caughtBy: restart-over-ssh-says-what-is-missing
  saying: "no SSH command is known"

# Only an override that changes the mode names it, so a Supermicro host boots from its disk for a claim.
- name: mode-not-repeated
  edits:
    - {file: bmc/vendor.go, find: ", needsBootMode: true", replace: ""}
    - {file: bmc/boot.go, find: "(!isLegacy(after) || ", replace: "(true || "}
  caughtBy: supermicro-boots-its-claim-new
  saying: 'bootedFrom is "disk"'

# An override that is refused for its mode is not tried without.
- name: mode-insisted-on
  edits:
    - {file: bmc/boot.go, find: "failure.Status == http.StatusBadRequest", replace: "failure.Status == http.StatusTeapot"}
  caughtBy: supermicro-boots-its-claim-old
  saying: "answered 400"

# Each write starts again with the form that the BMC refused.
- name: form-not-remembered
  edits:
    - {file: bmc/forms.go, find: "c.knownForms[topic] = next.name", replace: ""}
  caughtBy: boot-override-finds-its-form
  saying: "where 5 should"

# A 200 is believed, so a claimed host is switched on with no override.
- name: override-not-read-back
  edits:
    - {file: bmc/boot.go, find: "*place = *after; isKept(after.Boot)", replace: "*place = *after; true"}
  caughtBy: refused-requests-back-off
  saying: "Server/dropped-system-0: condition Ready is True"

# A write that failed is sent again at once.
- name: refusal-repeated-at-every-poll
  edits:
    - {file: bmc/backoff.go, find: "c.backoff.waiting(id); waiting {", replace: "c.backoff.waiting(id); waiting && false {"}
  caughtBy: refused-requests-back-off
  saying: "{bmc: power, op: Power}"

# A request is sent again before the time that the BMC named.
- name: retry-after-ignored
  edits:
    - {file: bmc/transport.go, find: "t.retryAfter.note(request, answer)", replace: ""}
  caughtBy: refused-requests-back-off
  saying: "{bmc: later, op: Power}"

# A page that names itself as the next is read again and again.
- name: next-links-followed-in-a-circle
  edits:
    - {file: bmc/json.go, find: "case seen[uri]:", replace: "case false:"}
  caughtBy: optional-parts-block-nothing
  saying: "Server/circle-system-0"

# The inventory is not read again while the host runs.
- name: storage-read-only-while-off
  edits:
    - file: controller/server/discovery.go
      find: "(loop.Outcome, error) {\n\tif err := h.readInventory(ctx); err != nil {"
      replace: "(loop.Outcome, error) {\n\tif err := ctx.Err(); err != nil {"
  caughtBy: optional-parts-block-nothing
  saying: "Server/ilo-system-0: expr"

# What is optional fails the pass.
- name: refused-light-blocks-the-server
  edits:
    - {file: controller/server/host.go, find: "case !failed:", replace: "case !failed || failure.Refused():"}
  caughtBy: optional-parts-block-nothing
  saying: "no condition BootOrderSet"

# A job that is about to end fails the settings.
- name: temporary-400-is-a-refusal
  edits:
    - {file: bmc/errors.go, find: "failure.Status = http.StatusConflict", replace: ""}
  caughtBy: bios-steps-build-on-each-other
  saying: "status.state is \"Failed\""

# An attribute that an earlier step unlocks counts as read-only.
- name: locks-ignore-earlier-steps
  edits:
    - {file: controller/biossettings/plan.go, find: "WritableWith(name, planned)", replace: "Writable(name)"}
  caughtBy: bios-steps-build-on-each-other
  saying: "status.state is \"Failed\""

# The task of a 202 is not read.
- name: failed-task-is-success
  edits:
    - {file: bmc/write.go, find: "return answer, c.followTask(client, answer, w.task)", replace: "return answer, nil"}
  caughtBy: bios-is-found-and-checked
  saying: "BIOSSettings/tune-unmanaged-task"

# A manager on standby stands for the BMC.
- name: first-manager-is-taken
  edits:
    - {file: bmc/manager.go, find: "return c.rank(a, hosts) - c.rank(b, hosts)", replace: "return 0"}
  caughtBy: services-do-without-what-is-optional
  saying: "2 of 3 pass"

# A wrong password is tried both ways in each attempt, which locks the account.
- name: basic-tried-at-once
  edits:
    - file: bmc/login.go
      find: "HasStatus(err, http.StatusConflict,"
      replace: "HasStatus(err, http.StatusUnauthorized, http.StatusConflict,"
  caughtBy: logins-and-shutdowns-have-a-second-way
  saying: "BMC/sessionless: condition Ready is True"

# The power is cut although the shutdown may be under way.
- name: failed-shutdown-forced-at-once
  edits:
    - {file: controller/server/power.go, find: ">= h.Options.PowerTimeout {", replace: ">= 0 {"}
  caughtBy: logins-and-shutdowns-have-a-second-way
  saying: "{bmc: failing, status: 500}"

# An operation that never left the operator is given up.
- name: unsent-operation-is-unknown
  edits:
    - {file: controller/server/operations.go, find: "if bmc.IsUnsent(err) {", replace: "if false {"}
  caughtBy: unsent-requests-are-not-lost
  saying: "reason OutcomeUnknown"

# A restart that got 502, and may have been carried out, is repeated over SSH.
- name: restart-repeated-after-a-gateway-error
  edits:
    - {file: controller/bmc/restart.go, find: " && !redfish.IsUnsent(err) {", replace: " && false {"}
  caughtBy: restart-over-ssh-says-what-is-missing
  saying: "BMC/proxied: condition Reset is False"

# The other form of a boot override is sent after any error status, a 500 included.
- name: override-next-form-after-any-status
  edits:
    - file: bmc/boot.go
      find: "return failure.Status == http.StatusBadRequest }"
      replace: "return failure.Status >= http.StatusBadRequest }"
  caughtBy: override-is-for-one-boot
  saying: "it happened: instance prod sent PATCH /redfish/v1/Systems/1 (SetBoot) to BMC failing"

# A Continuous PXE override passes for the one-time override, and is left in force.
- name: continuous-override-passes-for-once
  edits:
    - file: bmc/boot.go
      find: "if modeWillDo && have.BootSourceOverrideEnabled == schemas.OnceBootSourceOverrideEnabled && isArmed(have) {"
      replace: "if modeWillDo && isArmed(have) {"
  caughtBy: override-is-for-one-boot
  saying: "did not hold: nothing matched"
