# Bugs in how a BMC's own settings are checked, written and brought into force. mutants.yaml explains the format.

# Settings are not woken when a Secret that they read changes.
- name: settings-secrets-not-watched
  edits:
    - {file: controller/bmcsettings/controller.go, find: "\t\tWatches(&corev1.Secret{}, readers).\n", replace: ""}
  caughtBy: bmc-variables-are-resolved
  saying: "variable CODE"

# Settings that wait for someone to restart the BMC keep their Servers.
- name: settings-hold-servers-for-a-person
  edits:
    - file: controller/lifecycle/lifecycle.go
      find: "slices.Contains(handBack, outcome.Reason)"
      replace: "slices.Contains(handBack, outcome.Reason) && outcome.Reason != v1alpha1.ReasonRestartRequired"
  caughtBy: bmc-restart-for-settings-is-tracked
  saying: "no Server is kept while the settings wait for a person"

# Settings that only read a field of a BMC count as rivals for it.
- name: settings-readers-are-rivals
  edits:
    - file: controller/bmcsettings/controller.go
      find: "return rival.Spec.BMCRef.Name != j.bmc.Name"
      replace: "return false"
  caughtBy: bmc-variables-are-resolved
  saying: 'reason Conflict: BMCSettings "tag" holds BMC "other"'

# Deleted settings wait for ever for a BMC that never comes back.
- name: settings-wait-for-a-dead-bmc
  edits:
    - {file: controller/bmcsettings/restart.go, find: "j.bmc.Status.State == v1alpha1.BMCStateError || ", replace: ""}
  caughtBy: bmc-restart-has-a-deadline
  saying: "BMCSettings/tag: it exists"

# Deleted settings hand their Servers back while the BMC restarts.
- name: settings-deletion-does-not-wait
  edits:
    - {file: controller/bmcsettings/restart.go, find: "|| !isRestarting(j.bmc)", replace: "|| true"}
  caughtBy: bmc-settings-deletion-waits-for-the-restart
  saying: "BMCSettings/tune does not exist"

# A deletion misses a maintenance that the cache lacks.
- name: settings-deletion-trusts-the-cache
  edits:
    - {file: controller/lifecycle/lifecycle.go, find: "r.Client.Live.List(", replace: "r.Client.List("}
  caughtBy: bmc-settings-mistrust-maintenances
  saying: "holds api: {from: prod, verb: delete, kind: ServerMaintenance}"

# A mistyped variable is sent as it is.
- name: settings-unknown-variable-sent
  edits:
    - {file: controller/bmcsettings/job.go, find: "len(unknown) > 0 {", replace: "false {"}
  caughtBy: bmc-attributes-take-variables
  saying: "reason Applied: the BMC has every value"

# A secret that the BMC echoes in a refusal reaches the status.
- name: settings-secret-in-a-refusal
  edits:
    - {file: controller/bmcsettings/job.go, find: "outcome.Message = j.variables.redact(outcome.Message)", replace: ""}
  caughtBy: bmc-variables-are-resolved
  saying: "will not store open"

# A secret that the BMC echoes in an error reaches the status.
- name: settings-secret-in-an-error
  edits:
    - {file: controller/bmcsettings/job.go, find: "j.variables.redact(failure.Message)", replace: "failure.Message"}
  caughtBy: bmc-variables-are-resolved
  saying: 'reason InternalServerError: the BMC answered 500: cannot store open"sesame'

# Settings go ahead although a Server of the BMC is out of sight.
- name: settings-for-a-bmc-not-ready
  edits:
    - file: controller/bmcsettings/job.go
      find: "if !meta.IsStatusConditionTrue(j.bmc.Status.Conditions, v1alpha1.ConditionReady) {"
      replace: "if false {"
  caughtBy: bmc-settings-hold-every-server
  saying: 'reason VersionUpdatePending: the settings are for firmware "8", and the BMC runs "7"'

# Settings are written to any firmware.
- name: settings-version-ignored
  edits:
    - {file: controller/bmcsettings/job.go, find: "version != j.settings.Spec.Version {", replace: 'version == "" {'}
  caughtBy: bmc-says-what-needs-a-restart
  saying: "reason RestartRequired"

# The valid part of invalid settings is written.
- name: settings-problems-ignored
  edits:
    - {file: controller/bmcsettings/job.go, find: "if len(comparison.Problems) > 0 {", replace: "if false {"}
  caughtBy: bmc-settings-are-checked
  saying: 'BMCSettings/tune: status.state is "Applied", not "Failed"'

# A POST whose outcome is unknown is sent again.
- name: settings-unknown-outcome-repeated
  edits:
    - file: controller/bmcsettings/job.go
      find: "issued.Status == metav1.ConditionUnknown {"
      replace: "issued.Status == metav1.ConditionTrue {"
  caughtBy: unreadable-settings-are-sent-once
  saying: 'BMCSettings/tune: status.state is "Applied", not "Failed"'

# A value that the BMC has staged is sent again.
- name: settings-staged-value-sent-again
  edits:
    - file: controller/bmcsettings/job.go
      find: "if len(unstaged(j.changes)) > 0 {"
      replace: "if len(j.changes) > 0 {"
    - file: controller/bmcsettings/write.go
      find: "bmc.Batches(unstaged(j.changes))"
      replace: "bmc.Batches(j.changes)"
  caughtBy: bmc-says-what-needs-a-restart
  saying: "BMCSettings/tune: status.failedAttempts is absent, not 1"

# After a restart the settings are Applied, whatever the BMC holds.
- name: settings-believed-after-a-restart
  edits:
    - {file: controller/bmcsettings/restart.go, find: "if len(j.changes) > 0 {", replace: "if false {"}
  caughtBy: bmc-says-what-needs-a-restart
  saying: "BMCSettings/tune: status.failedAttempts is absent, not 1"

# A body with a password is not sent again when its other values drift.
- name: settings-drift-hidden-by-a-password
  edits:
    - {file: controller/bmcsettings/write.go, find: "return sent && !change.Differs", replace: "return sent"}
  caughtBy: unreadable-settings-are-sent-once
  saying: "reason Applied: the BMC has every value"

# A password that was in force once is never sent again.
- name: settings-old-password-not-sent
  edits:
    - {file: controller/bmcsettings/write.go, find: "j.settings.Status.Sent = stillSent", replace: "_ = stillSent"}
  caughtBy: unreadable-settings-are-sent-once
  saying: "where 3 should; the last: instance prod sent PATCH"

# Attributes that control a host are written to a BMC with an unmanaged one.
- name: settings-control-an-unmanaged-host
  edits:
    - {file: controller/bmcsettings/job.go, find: "len(risky) > 0 {", replace: "len(risky) > 0 && false {"}
  caughtBy: bmc-settings-are-checked
  saying: "unmanaged-hands-off"

# The write does not wait for the maintenances.
- name: settings-write-without-maintenance
  edits:
    - file: controller/lifecycle/converge.go
      find: "window(ctx, due); outcome.EndsPass() ||"
      replace: "window(ctx, due); outcome.EndsPass() && due != Write ||"
  caughtBy: bmc-settings-hold-every-server
  saying: "(WriteManager) to BMC node"

# A write that gets a success is believed.
- name: settings-write-not-read-back
  edits:
    - {file: controller/bmcsettings/write.go, find: "len(dropped) > 0 {", replace: "len(dropped) > 0 && false {"}
  caughtBy: bmc-settings-are-read-back
  saying: "reason WaitingForBMC: the values are written"

# A crash after the write loses the need for a restart.
- name: settings-restart-not-noted-first
  edits:
    - {file: controller/bmcsettings/write.go, find: "return change.NeedsRestart }", replace: "return false }"}
  caughtBy: bmc-restart-for-settings-is-tracked
  saying: 'BMCSettings/tune: status.awaitsRestartAfter is absent, not "never"'

# A POST is sent although the status could not record it.
- name: settings-sent-without-a-record
  edits:
    - file: controller/bmcsettings/write.go
      find: "if err := j.Client.UpdateStatus(ctx, j.settings); err != nil {"
      replace: "if err := j.Client.UpdateStatus(ctx, j.settings); err != nil && ctx.Err() != nil {"
  caughtBy: intent-is-stored-before-it-is-sent
  saying: "sent POST /redfish/v1/EventService/Subscriptions (Subscribe) to BMC node"

# A POST whose reply is lost counts as not carried out.
- name: settings-lost-reply-is-an-answer
  edits:
    - {file: controller/bmcsettings/write.go, find: "bmc.HasStatus(err, 0) && !bmc.IsUnsent(err) || ", replace: ""}
  caughtBy: post-setting-is-never-repeated
  saying: 'BMCSettings/alerts: status.state is "Applied", not "Failed"'

# A value that was refused still has the BMC restarted later.
- name: settings-refusal-needs-a-restart
  edits:
    - file: controller/bmcsettings/write.go
      find: "status.AwaitsRestartAfter = awaitedBefore"
      replace: "_ = awaitedBefore"
  caughtBy: bmc-restart-for-settings-is-tracked
  saying: 'BMCSettings/tune: status.awaitsRestartAfter is "never", not absent'

# A reply that asks for a restart is ignored.
- name: settings-reply-cannot-ask-for-restart
  edits:
    - {file: controller/bmcsettings/write.go, find: "if needsRestart {", replace: "if needsRestart && false {"}
  caughtBy: bmc-says-what-needs-a-restart
  saying: 'BMCSettings/tune: status.state is "Applied", not "InProgress"'

# Only the first Server of a BMC is waited for.
- name: settings-hold-the-first-server-only
  edits:
    - file: controller/lifecycle/maintenances.go
      find: "range servers {"
      replace: "range servers[:min(len(servers), 1)] {"
  caughtBy: bmc-settings-hold-every-server
  saying: "(WriteManager) to BMC node"

# A named maintenance counts for every Server.
- name: settings-any-maintenance-will-do
  edits:
    - file: controller/lifecycle/maintenances.go
      find: "ofOneServer || m.Spec.ServerRef.Name == server"
      replace: "ofOneServer || true"
    - file: controller/lifecycle/maintenances.go
      find: "server.Spec.ServerMaintenanceRef.Names(maintenance) &&\n\t\t"
      replace: ""
  caughtBy: bmc-settings-hold-every-server
  saying: "(WriteManager) to BMC node"

# The user's own maintenance is deleted too.
- name: settings-delete-your-maintenance
  edits:
    - file: controller/lifecycle/lifecycle.go
      find: ", client.MatchingFields{changeIndex: string(r.Object.GetUID())}"
      replace: ""
    - file: controller/lifecycle/maintenances.go
      find: "case metav1.IsControlledBy(&maintenance, r.Object) && "
      replace: "case "
  caughtBy: bmc-settings-hold-every-server
  saying: "called delete on servermaintenances/default/mine"

# A restart that has been sent but not answered does not count as one.
- name: settings-restart-on-its-way-unseen
  edits:
    - file: controller/bmcsettings/restart.go
      find: "asked || onItsWay || "
      replace: "asked || onItsWay && false || "
  caughtBy: bmc-settings-deletion-waits-for-the-restart
  saying: "BMCSettings/tune does not exist"

# A restart that was refused counts as done.
- name: settings-refused-restart-counts
  edits:
    - file: controller/bmcsettings/restart.go
      find: "reset == nil || reset.Reason != v1alpha1.ReasonResetComplete"
      replace: "reset == nil"
  caughtBy: bmc-restart-for-settings-is-tracked
  saying: "reason Applied: the BMC has every value"

# Settings restart a BMC that has an unmanaged host.
- name: settings-restart-an-unmanaged-bmc
  edits:
    - file: controller/bmcsettings/restart.go
      find: "j.bmc); unmanaged {"
      replace: "j.bmc); unmanaged && err != nil {"
  caughtBy: bmc-says-what-needs-a-restart
  saying: "unmanaged-hands-off"

# The restart replaces the BMC's other operation.
- name: settings-replace-an-operation
  edits:
    - {file: controller/bmcsettings/restart.go, find: 'if v1alpha1.OperationOf(j.bmc) != "" {', replace: "if false {"}
  caughtBy: bmc-restart-for-settings-is-tracked
  saying: "reason Applied: the BMC has every value"

# A restart that comes later gets no maintenance.
- name: settings-restart-without-maintenance
  edits:
    - file: controller/lifecycle/converge.go
      find: "\t\tif outcome, err := window("
      replace: "\t\tif due == Activate {\n\t\t\treturn job.Activate(ctx)\n\t\t}\n\t\tif outcome, err := window("
  caughtBy: bmc-restart-for-settings-is-tracked
  saying: "the restart has a maintenance too"

# A key that a ConfigMap lacks gives an empty value.
- name: variable-missing-key-is-empty
  edits:
    - {file: controller/bmcsettings/variables.go, find: "if !found {", replace: "if !found && false {"}
  caughtBy: bmc-variables-are-resolved
  saying: "reason InvalidSpec: variable RACK"

# A quote in a variable breaks out of its JSON string.
- name: variable-not-escaped
  edits:
    - {file: controller/bmcsettings/variables.go, find: "v.expandWith(text, inJSONString)", replace: "v.expand(text)"}
  caughtBy: bmc-variables-are-resolved
  saying: "the value must be a JSON object"

# A source whose name depends on a variable is not watched.
- name: variable-named-source-not-watched
  edits:
    - file: controller/bmcsettings/variables.go
      find: "if placeholder.MatchString(namespace + name) {"
      replace: "if false {"
  caughtBy: bmc-variables-are-resolved
  saying: 'reason NotFound: variable LATE: ConfigMap "tag" not found'

# A secret is shown if the BMC echoes it as JSON spells it.
- name: variable-escaped-secret-shown
  edits:
    - {file: controller/bmcsettings/variables.go, find: ', inJSONString(secret), "***")', replace: ")"}
  caughtBy: bmc-variables-are-resolved
  saying: "will not store open"

# A key may name any HTTP method.
- name: request-any-method
  edits:
    - file: bmc/settings_request.go
      find: "case method != http.MethodPatch && method != http.MethodPost:"
      replace: 'case method == "":'
  caughtBy: bmc-settings-are-checked
  saying: "BMCSettings/tune: expr is not true"

# A key may name a resource that is not the BMC's own.
- name: request-any-resource
  edits:
    - {file: bmc/settings_request.go, find: "!ownResource.MatchString(uri) || ", replace: ""}
  caughtBy: bmc-settings-are-checked
  saying: "BMCSettings/tune: expr is not true"

# A key may name a reset, a job or virtual media.
- name: request-controls-a-host
  edits:
    - {file: bmc/settings_request.go, find: " || hostControl.MatchString(uri)", replace: ""}
  caughtBy: bmc-settings-are-checked
  saying: "BMCSettings/tune: expr is not true"

# An attribute that controls a host passes inside a body.
- name: request-body-not-searched
  edits:
    - {file: bmc/settings_request.go, find: " || hostAttribute.MatchString(value)", replace: ""}
  caughtBy: bmc-settings-are-checked
  saying: "could control: RFS.1.Image"

# An action may be sent to a BMC with an unmanaged host.
- name: request-any-action
  edits:
    - {file: bmc/settings_request.go, find: "strings.ToLower(key)", replace: "key"}
  caughtBy: bmc-settings-cannot-reach-the-host
  saying: "unmanaged-hands-off"

# A list with more items than wanted counts as equal.
- name: request-longer-list-matches
  edits:
    - {file: bmc/settings_request.go, find: 'return extra != nil && extra != ""', replace: "return false"}
  caughtBy: bmc-settings-are-read-back
  saying: "where 3 should; the last: instance prod sent PATCH"

# The empty items with which a BMC pads a list count as a difference.
- name: request-padding-differs
  edits:
    - {file: bmc/settings_request.go, find: 'return extra != nil && extra != ""', replace: "return extra != nil"}
  caughtBy: bmc-settings-are-read-back
  saying: "where 3 should; the last: instance prod sent PATCH"

# A read-only attribute passes the check.
- name: manager-read-only-accepted
  edits:
    - {file: bmc/settings_attributes.go, find: "change.Differs && !m.registry.WritableWith(name, after)", replace: "false"}
  caughtBy: bmc-settings-are-checked
  saying: "BMCSettings/tune: expr is not true"

# The registry is kept when the firmware changes.
- name: manager-registry-outlives-an-update
  edits:
    - {file: bmc/settings_attributes.go, find: " || c.managerRegistry.version != manager.FirmwareVersion", replace: ""}
  caughtBy: bmc-says-what-needs-a-restart
  saying: "where 2 should; the last: instance prod sent GET"

# A message about restarting the host has the BMC restarted.
- name: manager-host-restart-misread
  edits:
    - {file: bmc/settings.go, find: '`.ResetRequired"`', replace: '`ResetRequired"`'}
  caughtBy: bmc-says-what-needs-a-restart
  saying: 'BMCSettings/tune: status.state is "InProgress", not "Applied"'

# A PATCH has no If-Match, which some BMCs demand.
- name: patch-without-a-tag
  edits:
    - {file: bmc/write.go, find: "if tag.value != \"\" {", replace: "if false {"}
  caughtBy: bmc-variables-are-resolved
  saying: "BMCSettings/tag: status.state is"

# Staged attributes that cannot be read count as none.
- name: manager-staged-empty-on-error
  edits:
    - file: bmc/settings_attributes.go
      find: "&pending); err != nil {"
      replace: '&pending); err != nil && uri == "" {'
  caughtBy: bmc-settings-outlast-failed-reads
  saying: "BMCSettings/staged: "

# Deleted settings go although their maintenances could not be ended.
- name: settings-deletion-leaves-maintenances
  edits:
    - file: controller/lifecycle/lifecycle.go
      find: "all.Items, true); err != nil {"
      replace: "all.Items, true); apierrors.IsConflict(err) {"
    - file: controller/lifecycle/lifecycle.go
      find: "List(ctx, &all); err != nil {"
      replace: "List(ctx, &all); apierrors.IsConflict(err) {"
  caughtBy: bmc-settings-outlast-a-failing-api-server
  saying: "holds objects: BMCSettings, count: 3"

# Only the last Server's maintenance is waited for.
- name: settings-last-maintenance-decides
  edits:
    - file: controller/lifecycle/maintenances.go
      find: "if !outcome.EndsPass() && !isHolding"
      replace: "if outcome = loop.Continue(); !isHolding"
  caughtBy: bmc-settings-are-checked-at-every-try
  saying: "reason: WaitingForMaintenance, message: node-system-0}"

# A write whose reply is lost forgets the restart that it needs.
- name: settings-lost-reply-forgets-the-restart
  edits:
    - file: controller/bmcsettings/write.go
      find: "errors.Is(err, bmc.ErrClosed) {\n\t\treturn err"
      replace: "errors.Is(err, bmc.ErrClosed) {\n\t\tstatus.AwaitsRestartAfter = awaitedBefore\n\t\treturn err"
  caughtBy: lost-reply-still-needs-its-restart
  saying: only the status knows of the restart

# A refused write forgets the restart that an earlier one needs.
- name: settings-refusal-forgets-the-restart
  edits:
    - file: controller/bmcsettings/write.go
      find: "awaitedBefore := status.AwaitsRestartAfter"
      replace: 'awaitedBefore := ""'
  caughtBy: restart-stays-owed
  saying: "BMCSettings/tune: condition Ready is True, reason Applied"

# Only the last secret variable is redacted.
- name: variable-only-last-secret-hidden
  edits:
    - file: controller/bmcsettings/variables.go
      find: "v.secrets = append(v.secrets, value)"
      replace: "v.secrets = []string{value}"
  caughtBy: variables-are-told-apart
  saying: "neither First-pass-1 nor ***"

# The look for further Servers forgets the systems that have none.
- name: further-servers-miscounted
  edits:
    - file: access/directory.go
      find: "len(cached) + skipped + 1"
      replace: "len(cached) + 0*skipped + 1"
  caughtBy: bmc-settings-count-every-system
  saying: "(WriteManager) to BMC node"
