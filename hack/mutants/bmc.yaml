# Bugs in how a BMC object gets its status, its Servers, its restarts and its subscriptions.
# mutants.yaml explains the format.

# A manager that is not Enabled is used.
- name: bmc-enabled-while-starting
  edits:
    - {file: controller/bmc/controller.go, find: "if !manager.Enabled {", replace: "if false {"}
  caughtBy: bmc-status-follows-the-manager
  saying: 'BMC/node: status.state is "Enabled", not "Pending"'

# A BMC whose secret is gone keeps its state.
- name: bmc-keeps-state-without-access
  edits:
    - file: controller/bmc/controller.go
      find: "err != nil {\n\t\tobject.Status.State = v1alpha1.BMCStatePending\n"
      replace: "err != nil {\n"
  caughtBy: bmc-status-follows-the-manager
  saying: 'BMC/node: status.state is "Error", not "Pending"'

# A BMC is in Error while it restarts.
- name: bmc-error-while-restarting
  edits:
    - {file: controller/bmc/controller.go, find: " && (!restarting || c.isRestartOverdue(object))", replace: ""}
  caughtBy: bmc-restart-is-sent-once
  saying: 'BMC/node: status.state is "Error", not "Pending"'

# A BMC that never comes back is never in Error.
- name: bmc-may-restart-for-ever
  edits:
    - {file: controller/bmc/controller.go, find: "(!restarting || c.isRestartOverdue(object))", replace: "!restarting"}
  caughtBy: bmc-restart-has-a-deadline
  saying: 'BMC/dies: status.state is "Pending", not "Error"'

# A BMC is not woken when its Endpoint changes.
- name: bmc-endpoint-not-watched
  edits:
    - {file: access/index.go, find: "return []string{endpointKey(changed.GetName())}", replace: "return nil"}
  caughtBy: bmc-status-follows-the-manager
  saying: 'not "02:00:00:00:00:01"'

# An External BMC creates Servers.
- name: bmc-external-gets-servers
  edits:
    - file: controller/bmc/controller.go
      find: "if object.Spec.ServerLifecycle != v1alpha1.ServerLifecycleExternal {"
      replace: "if true {"
  caughtBy: bmc-holds-back-its-servers
  saying: "called create on servers/late-system-0"

# A BMC is not woken when its Server is deleted.
- name: bmc-deleted-server-not-watched
  edits:
    - file: controller/bmc/controller.go
      find: "\t\tWatches(&v1alpha1.Server{}, heirs, builder.WithPredicates(loop.OnlyGone)).\n"
      replace: ""
  caughtBy: bmc-derives-its-servers
  saying: "ownerReferences"

# A request to restart is used up while the BMC is out of reach.
- name: restart-spent-on-a-silent-bmc
  edits:
    - {file: controller/bmc/restart.go, find: " && (readErr == nil || isServerError(readErr))", replace: ""}
  caughtBy: bmc-restart-is-sent-once
  saying: "it happened: BMC/node matched"

# A BMC that answers 5xx is not restarted on request.
- name: restart-waits-for-a-wedged-bmc
  edits:
    - {file: controller/bmc/restart.go, find: "(readErr == nil || isServerError(readErr))", replace: "readErr == nil"}
  caughtBy: restart-over-ssh-says-what-is-missing
  saying: 'graceful-restart-bmc"}, not absent'

# A failing BMC is restarted although no delay is set.
- name: restart-without-the-flag
  edits:
    - {file: controller/bmc/restart.go, find: "c.Options.FailureResetDelay == 0 || ", replace: ""}
  caughtBy: bmc-status-follows-the-manager
  saying: "BMC/managed: status.lastResetTime is"

# A BMC that answers 403 is restarted.
- name: restart-for-any-error
  edits:
    - {file: controller/bmc/restart.go, find: "|| !isServerError(readErr) ||", replace: "|| readErr == nil ||"}
  caughtBy: failing-bmc-is-restarted-once
  saying: 'BMC/refusing: status.lastResetTime is "'

# A failing BMC is restarted at once.
- name: restart-without-the-delay
  edits:
    - file: controller/bmc/restart.go
      find: "c.Pace.Clock.Since(failing) < c.Options.FailureResetDelay || "
      replace: ""
  caughtBy: failing-bmc-is-restarted-once
  saying: "BMC/failing: expr is not true"

# A failing BMC is restarted again and again.
- name: restart-in-every-pass
  edits:
    - file: controller/bmc/restart.go
      find: "last != nil && !last.Time.Before(failing)"
      replace: "last != nil && false"
  caughtBy: failing-bmc-is-restarted-once
  saying: "BMC/failing: condition Reset is Unknown"

# A failing BMC is restarted although it has an unmanaged host.
- name: restart-despite-an-unmanaged-host
  edits:
    - {file: controller/bmc/restart.go, find: "object); unmanaged {", replace: "object); unmanaged && false {"}
  caughtBy: failing-bmc-is-restarted-once
  saying: 'BMC/ironic: status.lastResetTime is "'

# A restart is sent although the status could not record it.
- name: restart-sent-without-a-record
  edits:
    - file: controller/bmc/restart.go
      find: "c.Client.UpdateStatus(ctx, object); err != nil {"
      replace: "c.Client.UpdateStatus(ctx, object); err != nil && ctx.Err() != nil {"
  caughtBy: intent-is-stored-before-it-is-sent
  saying: "sent POST /redfish/v1/Managers/BMC/Actions/Manager.Reset (ResetManager) to BMC node"

# A restart is sent although its annotation could not be removed.
- name: restart-sent-with-the-annotation
  edits:
    - file: controller/bmc/restart.go
      find: "v1alpha1.OperationAnnotation) }); err != nil {"
      replace: "v1alpha1.OperationAnnotation) }); err != nil && ctx.Err() != nil {"
  caughtBy: intent-is-stored-before-it-is-sent
  saying: "sent POST /redfish/v1/Managers/BMC/Actions/Manager.Reset (ResetManager) to BMC node"

# A restart whose reply is lost is tried again over SSH.
- name: restart-repeated-over-ssh
  edits:
    - file: controller/bmc/restart.go
      find: "|| isServerError(err) {"
      replace: "|| redfish.HasStatus(err, 0) || isServerError(err) {"
  caughtBy: bmc-restart-is-sent-once
  saying: "reason Refused: only SSH could restart the BMC, and spec.consoleProtocol does not name it"

# A restart that gets 5xx is not tried over SSH.
- name: restart-no-ssh-fallback
  edits:
    - {file: controller/bmc/restart.go, find: " || isServerError(err) {", replace: " {"}
  caughtBy: restart-over-ssh-says-what-is-missing
  saying: "reason Refused: the BMC answered 500: The service had an internal error."

# A restart whose reply is lost is shown as Refused.
- name: restart-lost-reply-is-refusal
  edits:
    - {file: controller/bmc/restart.go, find: "ok && failure.Status != 0", replace: "ok"}
  caughtBy: bmc-restart-is-sent-once
  saying: "reason Refused: no usable answer"

# Two restarts can have one time, so settings miss the second.
- name: restart-times-collide
  edits:
    - {file: controller/bmc/restart.go, find: "if last != nil && !now.After(last.Time) {", replace: "if false {"}
  caughtBy: bmc-restart-is-sent-once
  saying: 'not "2999-01-01T00:00:01Z"'

# An IPMI console is taken for SSH.
- name: restart-over-any-console
  edits:
    - file: controller/bmc/restart.go
      find: '!strings.HasPrefix(console.Name, "SSH")'
      replace: 'strings.TrimSpace(console.Name) == ""'
  caughtBy: restart-over-ssh-says-what-is-missing
  saying: "reason Refused: the BMC's SSH key cannot be checked without --bmc-ssh-known-hosts"

# A BMC that has not gone down yet counts as restarted.
- name: restart-over-at-once
  edits:
    - file: controller/bmc/restart.go
      find: "manager.Interrupted.After(sent.(time.Time))"
      replace: "time.Now().After(sent.(time.Time))"
  caughtBy: restart-is-over-when-the-bmc-was-away
  saying: "reason ResetComplete: the BMC answers again"

# A BMC that never goes down is never used again.
- name: restart-waits-for-ever
  edits:
    - {file: controller/bmc/restart.go, find: " || c.isRestartOverdue(object)", replace: ""}
  caughtBy: bmc-restart-has-a-deadline
  saying: 'BMC/stays: status.state is "Pending", not "Enabled"'

# A restart over SSH goes ahead for a vendor with no known command.
- name: ssh-command-for-any-vendor
  edits:
    - {file: bmc/ssh.go, find: "case command == \"\":", replace: "case manufacturer == \"\":"}
  caughtBy: restart-over-ssh-says-what-is-missing
  saying: "reason Refused: the BMC's SSH key cannot be checked without --bmc-ssh-known-hosts"

# A restart over SSH goes ahead with no way to check the key.
- name: ssh-key-not-required
  edits:
    - {file: bmc/ssh.go, find: "case r.conn.hostKeys == nil:", replace: "case false:"}
  caughtBy: restart-over-ssh-says-what-is-missing
  saying: "reason Refused: SSH: ssh: must specify HostKeyCallback"

# A system that cannot boot gets a Server.
- name: server-for-a-baseboard
  edits:
    - {file: controller/bmc/servers.go, find: "return !system.Bootable", replace: "return false"}
  caughtBy: bmc-derives-its-servers
  saying: "Server/node-system-2"

# A Server whose UUID is in upper case gets a double.
- name: server-doubled-by-case
  edits:
    - file: controller/bmc/servers.go
      find: "strings.EqualFold(server.Spec.SystemUUID, system.UUID)"
      replace: "server.Spec.SystemUUID == system.UUID"
  caughtBy: bmc-derives-its-servers
  saying: "Server/upper-system-0"

# A Server takes the identity of another machine that answers at its address.
- name: server-follows-another-machine
  edits:
    - file: controller/bmc/servers.go
      find: "err = c.passLabelsOn(ctx, object, existing)"
      replace: "err = cmp.Or(c.passLabelsOn(ctx, object, existing), c.Client.Patch(ctx, existing, func() { existing.Spec.SystemUUID = system.UUID }))"
  caughtBy: bmc-derives-its-servers
  saying: "Server/node-system-0: spec.systemUUID is"

# A Server of your own making comes back under another name.
- name: server-name-forgotten
  edits:
    - file: controller/bmc/servers.go
      find: "chosen[index] = noted[system.UUID];"
      replace: 'chosen[index] = noted[""];'
  caughtBy: bmc-derives-its-servers
  saying: "Server/mine does not exist"

# A Server of your own making gets the BMC's labels.
- name: labels-on-your-own-server
  edits:
    - {file: controller/bmc/servers.go, find: "if !metav1.IsControlledBy(server, object) {", replace: "if false {"}
  caughtBy: bmc-derives-its-servers
  saying: "Server/mine matched"

# The BMC's labels replace those of its Server.
- name: labels-replace-the-servers
  edits:
    - file: controller/bmc/servers.go
      find: "labels.Merge(server.Labels, object.Labels)"
      replace: "labels.Merge(nil, object.Labels)"
  caughtBy: bmc-derives-its-servers
  saying: 'Server/node-system-0: metadata.labels.own is absent, not "kept"'

# A BMC that became External during the pass creates a Server.
- name: server-for-a-bmc-now-external
  edits:
    - {file: controller/bmc/servers.go, find: "c.Client.Confirm(ctx, object)", replace: "ctx.Err()"}
  caughtBy: bmc-holds-back-its-servers
  saying: "called create on servers/late-system-0"

# A system gets a Server once its UnmanagedServer is deleted.
- name: unmanaged-note-ignored
  edits:
    - {file: controller/bmc/servers.go, find: "if slices.Contains(noted, system.URI) {", replace: "if false {"}
  caughtBy: deleting-it-is-no-adoption
  saying: "Server/twin-system-0 matched"

# A system gets a Server while the cache lacks its UnmanagedServer.
- name: unmanaged-hosts-from-the-cache
  edits:
    - {file: controller/bmc/servers.go, find: "c.Access.LiveUnmanagedServers(", replace: "c.Access.UnmanagedServers("}
  caughtBy: stale-hosts-mislead-nobody
  saying: "called create on servers/new-system-0"

# A system gets a Server although an UnmanagedServer may mean it.
- name: unmanaged-doubt-gets-a-server
  edits:
    - {file: controller/bmc/servers.go, find: "possibly = true", replace: ""}
  caughtBy: bmc-holds-back-its-servers
  saying: "called create on servers/trio-system-0"

# The note of one unmanaged system replaces that of another.
- name: unmanaged-note-replaced
  edits:
    - {file: controller/bmc/servers.go, find: 'strings.Join(append(noted, system.URI), ",")', replace: "system.URI"}
  caughtBy: bmc-holds-back-its-servers
  saying: "BMC/trio: metadata.annotations.metal.ironcore.dev/unmanaged-systems is"

# Every system is marked for an UnmanagedServer that has not chosen one.
- name: unmanaged-doubt-noted
  edits:
    - file: controller/bmc/servers.go
      find: "if onlySystem || selector != (access.Selector{}) {"
      replace: "if true {"
  caughtBy: bmc-holds-back-its-servers
  saying: "unmanaged-systems is"

# A BMC is subscribed to before it has its finalizer.
- name: subscribed-before-the-finalizer
  edits:
    - file: controller/bmc/subscriptions.go
      find: "\tif wanted {\n"
      replace: "\tif wanted && maySendEvents(object) {\n"
    - file: controller/bmc/subscriptions.go
      find: "} else if !maySendEvents(object) {"
      replace: "} else if !wanted && !maySendEvents(object) {"
  caughtBy: subscriptions-hold-nothing-up
  saying: "BMC/slow: expr fails: no such key: finalizers"

# An instance that takes no events searches every BMC for subscriptions.
- name: subscriptions-always-searched
  edits:
    - {file: controller/bmc/subscriptions.go, find: "} else if !maySendEvents(object) {", replace: "} else if false {"}
  caughtBy: bmc-status-follows-the-manager
  saying: "sent GET /redfish/v1/EventService (Read) to BMC"

# A BMC whose event service fails is not Ready.
- name: subscription-failure-blocks-the-bmc
  edits:
    - {file: controller/bmc/subscriptions.go, find: "} else if ok {", replace: "} else if false {"}
  caughtBy: subscriptions-hold-nothing-up
  saying: "BMC/failing: condition Ready is False"

# The finalizer goes although the old subscriptions could not be removed.
- name: subscriptions-given-up
  edits:
    - file: controller/bmc/subscriptions.go
      find: "wanted || condition.Status == metav1.ConditionUnknown"
      replace: "wanted"
  caughtBy: only-our-subscriptions-are-removed
  saying: "BMC/node: it has no condition Subscribed"

# A BMC that does not answer can never be deleted.
- name: subscriptions-wedge-a-deletion
  edits:
    - {file: controller/bmc/subscriptions.go, find: "if ctx.Err() != nil || ", replace: "if err != nil || "}
  caughtBy: subscriptions-hold-nothing-up
  saying: "BMC/slow: it exists"

# A deleted BMC keeps its subscriptions.
- name: subscriptions-outlive-the-bmc
  edits:
    - file: controller/bmc/subscriptions.go
      find: 'device.PointAt(ctx, "", '
      replace: "device.PointAt(ctx, c.Options.EventURL, "
  caughtBy: subscriptions-follow-the-owner
  saying: "where 4 should; the last: instance canary sent DELETE"

# A refused subscription is asked for at every resync.
- name: subscription-refusal-repeated
  edits:
    - file: bmc/subscriptions.go
      find: "err == nil || ok && failure.Refused()"
      replace: "err == nil || ok && failure == nil"
  caughtBy: subscriptions-hold-nothing-up
  saying: "where 2 should; the last: instance prod sent POST"

# A subscription that failed once is not tried again.
- name: subscription-failure-remembered
  edits:
    - file: bmc/subscriptions.go
      find: "err == nil || ok && failure.Refused()"
      replace: "err == nil || ok && failure != nil"
  caughtBy: subscriptions-hold-nothing-up
  saying: "reason ConnectionFailed: the BMC answered 500: The service had an internal error."

# A subscription with another context is deleted.
- name: subscription-of-others-deleted
  edits:
    - {file: bmc/subscriptions.go, find: "old.Context != subscriptionContext || ", replace: ""}
  caughtBy: only-our-subscriptions-are-removed
  saying: "where 2 should; the last: instance quiet sent DELETE"

# The subscription of a BMC object with a longer name is deleted.
- name: subscription-of-a-namesake-deleted
  edits:
    - file: bmc/subscriptions.go
      find: "!strings.HasSuffix(old.Destination, path)"
      replace: "!strings.Contains(old.Destination, path)"
  caughtBy: only-our-subscriptions-are-removed
  saying: "where 2 should; the last: instance quiet sent DELETE"

# A subscription that is in place is replaced at every start.
- name: subscription-made-anew
  edits:
    - {file: bmc/subscriptions.go, find: 'if kept == "" && old.Destination == receiver+path {', replace: "if false {"}
  caughtBy: subscriptions-follow-the-owner
  saying: "holds request: {op: Write}, count: 2"

# A refused subscription to metrics goes unreported.
- name: subscription-metrics-error-dropped
  edits:
    - {file: bmc/subscriptions.go, find: "err = metricsErr", replace: "_ = metricsErr"}
  caughtBy: subscriptions-hold-nothing-up
  saying: "BMC/refusing: condition Subscribed is True"

# An UnmanagedServer that the cache lacks does not stop a restart or a setting.
- name: unmanaged-host-sought-in-the-cache
  edits:
    - file: access/directory.go
      find: "hosts, hostsErr := d.LiveUnmanagedServers("
      replace: "hosts, hostsErr := d.UnmanagedServers("
  caughtBy: any-sign-stops-an-automatic-restart
  saying: "never objects: BMC, condition: {type: Reset}"

# The BMC's note of unmanaged systems does not count as an unmanaged host.
- name: unmanaged-note-is-no-sign
  edits:
    - file: access/directory.go
      find: ' || object.Annotations[v1alpha1.UnmanagedSystemsAnnotation] != "" {'
      replace: " {"
  caughtBy: any-sign-stops-an-automatic-restart
  saying: "1 of 7 pass (BMC/noted)"

# An External BMC without an UnmanagedServer counts as managed.
- name: external-is-no-sign
  edits:
    - {file: access/directory.go, find: "isExternal(object) || ", replace: ""}
  caughtBy: any-sign-stops-an-automatic-restart
  saying: "1 of 7 pass (BMC/external)"

# A Server that yielded to an UnmanagedServer does not count as an unmanaged host.
- name: contested-server-is-no-sign
  edits:
    - file: access/directory.go
      find: "|| contested ||"
      replace: "|| contested && false ||"
  caughtBy: any-sign-stops-an-automatic-restart
  saying: "1 of 7 pass (BMC/contested)"

# A failed list of UnmanagedServers counts as an empty one.
- name: unmanaged-host-absent-on-error
  edits:
    - file: access/directory.go
      find: " || err != nil, err"
      replace: ", err"
  caughtBy: any-sign-stops-an-automatic-restart
  saying: "never objects: BMC, condition: {type: Reset}"

# A BMC that goes on failing is restarted after each delay.
- name: restart-repeats-after-the-delay
  edits:
    - file: controller/bmc/restart.go
      find: "last != nil && !last.Time.Before(failing) {"
      replace: "last != nil && time.Since(last.Time) < c.Options.FailureResetDelay {"
  caughtBy: automatic-restart-is-not-repeated
  saying: "it happened: BMC/node matched"

# A BMC that has long been starting is restarted at its first error.
- name: restart-for-one-error
  edits:
    - file: controller/bmc/restart.go
      find: " || object.Status.State != v1alpha1.BMCStateError"
      replace: ""
  caughtBy: any-sign-stops-an-automatic-restart
  saying: "1 of 7 pass (BMC/hiccup)"

# A restart of the BMC is not graceful.
- name: restart-is-forced
  edits:
    - file: bmc/restart.go
      find: "[]Reset{GracefulRestart, ForceRestart}"
      replace: "[]Reset{ForceRestart, GracefulRestart}"
  caughtBy: restart-is-followed-to-its-end
  saying: "the nearest miss fails on body"

# A BMC whose systems cannot be read is Ready without Servers.
- name: systems-absent-on-error
  edits:
    - file: controller/bmc/servers.go
      find: "reader.KnownSystems(ctx)\n\tif err != nil {\n\t\treturn err"
      replace: "reader.KnownSystems(ctx)\n\tif err != nil {\n\t\treturn nil"
  caughtBy: servers-outlast-failures
  saying: "BMC/node: condition Ready is True, reason Connected"

# A failed list of UnmanagedServers lets a Server be created.
- name: server-created-on-a-failed-list
  edits:
    - file: controller/bmc/servers.go
      find: "onlySystem); unmanaged || err != nil {"
      replace: "onlySystem); unmanaged {"
  caughtBy: servers-outlast-failures
  saying: "called create on servers/node-system-0"

# A failed list of subscriptions counts as an empty one.
- name: subscriptions-absent-on-error
  edits:
    - {file: bmc/subscriptions.go, find: "existing, err := readMembers", replace: "existing, _ := readMembers"}
  caughtBy: subscriptions-outlast-failures
  saying: "BMC/list: condition Subscribed is True"

# A failure of the API server makes a deleted BMC keep its subscriptions.
- name: subscriptions-left-on-an-api-error
  edits:
    - {file: controller/bmc/subscriptions.go, find: " || err != nil && !loop.IsOutOfReach(err)", replace: ""}
  caughtBy: subscriptions-outlast-failures
  saying: "nothing matched, where 2 should"

# A restart that never reached the BMC counts as spent.
- name: unsent-restart-is-spent
  edits:
    - {file: controller/bmc/restart.go, find: "ok && failure.Unsent {", replace: "ok && failure.Unsent && false {"}
  caughtBy: unsent-restart-is-kept
  saying: 'BMC/node: status.lastResetTime is "'
