# Bugs in who gets a Server: claims and maintenances. mutants.yaml explains the format.

# A toleration with the right key and the wrong value tolerates a taint.
- name: toleration-value-ignored
  edits:
    - file: controller/serverclaim/bind.go
      find: "(t.Operator == v1alpha1.TolerationExists || t.Value == taint.Value)"
      replace: "true"
  caughtBy: taint-needs-its-value
  saying: "Server/node-system-0 matched"

# A toleration with the right value and the wrong key tolerates a taint.
- name: toleration-key-ignored
  edits:
    - {file: controller/serverclaim/bind.go, find: "t.Key == taint.Key && ", replace: ""}
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/other-key-system-0)"

# A toleration of Evict tolerates NoBind.
- name: toleration-effect-ignored
  edits:
    - {file: controller/serverclaim/bind.go, find: '(t.Effect == "" || t.Effect == taint.Effect)', replace: "true"}
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/other-effect-system-0)"

# A claim binds a Server that its selector does not match.
- name: selector-ignored
  edits:
    - {file: controller/serverclaim/bind.go, find: "!selector.Matches(labels.Set(s.Labels))", replace: "false"}
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/unselected-system-0)"

# A claim binds a Server that is being deleted.
- name: deleted-server-bound
  edits:
    - {file: controller/serverclaim/bind.go, find: "case !s.DeletionTimestamp.IsZero():", replace: "case false:"}
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/deleted-system-0)"

# A claim binds a Server that has a claim.
- name: claimed-server-bound
  edits:
    - {file: controller/serverclaim/bind.go, find: "case s.Spec.ServerClaimRef != nil:", replace: "case false:"}
  caughtBy: claim-takes-only-a-free-server
  saying: "ServerClaim/default/rival: it has no condition Ready"

# A claim binds a Server that is being moved.
- name: moving-server-bound
  edits:
    - {file: controller/serverclaim/bind.go, find: "case v1alpha1.IsMoving(s):", replace: "case false:"}
    - {file: controller/serverclaim/bind.go, find: "access.Suspension(s) != nil", replace: "access.Suspension(s) != nil && !v1alpha1.IsMoving(s)"}
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/moving-system-0)"

# A claim binds a Server that is unclaimable.
- name: unclaimable-server-bound
  edits:
    - {file: controller/serverclaim/bind.go, find: "case s.Spec.Unclaimable:", replace: "case false:"}
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/cordoned-system-0)"

# A claim binds a Server that is not Available.
- name: undiscovered-server-bound
  edits:
    - {file: controller/serverclaim/bind.go, find: "s.Status.State != v1alpha1.ServerStateAvailable, ", replace: ""}
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/discovering-system-0)"

# A claim binds a Server that a maintenance has just taken.
- name: locked-server-bound
  edits:
    - {file: controller/serverclaim/bind.go, find: "s.Spec.ServerMaintenanceRef != nil, ", replace: ""}
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/locked-system-0)"

# A claim binds a Server that has just been parked.
- name: parked-server-bound
  edits:
    - {file: controller/serverclaim/bind.go, find: ', s.Annotations[v1alpha1.ParkedAnnotation] == "true"', replace: ""}
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/parked-system-0)"

# A claim binds a Server that is still on.
- name: running-server-bound
  edits:
    - file: controller/serverclaim/bind.go
      find: "case s.Status.PowerState != v1alpha1.PowerStateOff:"
      replace: "case false:"
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/running-system-0)"

# A claim binds a Server that has no Ready condition.
- name: unready-server-bound
  edits:
    - file: controller/serverclaim/bind.go
      find: "case !meta.IsStatusConditionTrue(s.Status.Conditions, v1alpha1.ConditionReady):"
      replace: "case meta.IsStatusConditionFalse(s.Status.Conditions, v1alpha1.ConditionReady):"
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/unready-system-0)"

# Any Ready condition will do for a claim, even a False one.
- name: failing-server-bound
  edits:
    - file: controller/serverclaim/bind.go
      find: "case !meta.IsStatusConditionTrue(s.Status.Conditions, v1alpha1.ConditionReady):"
      replace: "case meta.FindStatusCondition(s.Status.Conditions, v1alpha1.ConditionReady) == nil:"
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/failing-system-0)"

# A claim binds a Server that a maintenance waits for.
- name: wanted-server-bound
  edits:
    - {file: controller/serverclaim/bind.go, find: "return m.Spec.ServerRef.Name == s.Name", replace: "return false"}
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/wanted-system-0)"

# A claim that names its Server binds it in any state.
- name: named-server-unchecked
  edits:
    - file: controller/serverclaim/bind.go
      find: 'why := obstacle(chosen); why != ""'
      replace: "why := obstacle(chosen); false"
  caughtBy: claim-takes-only-a-free-server
  saying: "pass (Server/cordoned-system-0)"

# A claim that has left the scope binds a Server.
- name: claim-not-confirmed
  edits:
    - file: controller/serverclaim/bind.go
      find: "c.Client.Confirm(ctx, claim); err != nil"
      replace: "c.Client.Confirm(ctx, claim); false"
  caughtBy: stale-claims-take-nothing
  saying: "Server/spare-system-0 matched"

# A claim whose binding the cache does not show yet binds another Server.
- name: attempt-forgotten
  edits:
    - file: controller/serverclaim/bind.go
      find: "\tc.attempts.Store(client.ObjectKeyFromObject(claim), chosen.Name)\n"
      replace: ""
  caughtBy: stale-servers-get-one-binding
  saying: "single-binding: instance prod bound"

# After a crash, a claim does not look for the Server that already names it.
- name: half-made-binding-overlooked
  edits:
    - {file: controller/serverclaim/bind.go, find: "if index < 0 {", replace: "if true {"}
  caughtBy: half-made-binding-is-finished
  saying: "single-binding: instance prod bound"

# A new claim takes over the Server that an earlier one of its name is releasing.
- name: namesake-inherits-the-server
  edits:
    - file: controller/serverclaim/bind.go
      find: "server.LiveClaimRef(&s)"
      replace: "s.Spec.ServerClaimRef"
  caughtBy: ignored-shutdown-keeps-the-claim
  saying: 'ServerClaim/default/web: spec.serverRef is {"name":"node-system-0"}, not absent'

# The note of an earlier claim's deletion stays on a Server that is bound again.
- name: old-deletion-note-kept
  edits:
    - file: controller/serverclaim/bind.go
      find: "\t\tdelete(chosen.Annotations, v1alpha1.ClaimDeletedAnnotation)\n"
      replace: ""
  caughtBy: claim-keeps-its-boot-configuration
  saying: "Server/node-system-0 matched"

# A claim binds although its finalizer could not be stored.
- name: bound-without-a-finalizer
  edits:
    - file: controller/serverclaim/controller.go
      find: "AddFinalizer(claim, v1alpha1.ServerClaimFinalizer) }); err != nil"
      replace: "AddFinalizer(claim, v1alpha1.ServerClaimFinalizer) }); false"
  caughtBy: unrecorded-steps-are-not-taken
  saying: "Server/node-system-0 matched"

# A claim whose power is neither On nor Off binds.
- name: invalid-power-binds
  edits:
    - file: controller/serverclaim/controller.go
      find: "power != v1alpha1.PowerOn && power != v1alpha1.PowerOff"
      replace: 'power == ""'
  caughtBy: claim-to-foreign-secret
  saying: "ServerClaim/default/web: condition Ready is False, reason NotFound"

# A claim binds although a Secret that it names is not found.
- name: bound-without-its-secret
  edits:
    - file: controller/serverclaim/controller.go
      find: "&corev1.Secret{}); err != nil"
      replace: "&corev1.Secret{}); client.IgnoreNotFound(err) != nil"
  caughtBy: claim-to-foreign-secret
  saying: "ServerClaim/default/web: condition Ready is True, reason Bound"

# A claim is Bound before its Server is Reserved.
- name: bound-before-reserved
  edits:
    - file: controller/serverclaim/controller.go
      find: "server.Status.State != v1alpha1.ServerStateReserved && "
      replace: "false && "
  caughtBy: claim-takes-only-a-free-server
  saying: "ServerClaim/default/web: condition Ready is True, reason Bound"

# A claim is Unbound while its Server is in maintenance.
- name: maintenance-unbinds
  edits:
    - file: controller/serverclaim/controller.go
      find: "server != nil && wasBound"
      replace: "server != nil && wasBound && false"
  caughtBy: maintenance-waits-for-approval
  saying: 'status.phase is "Unbound", not "Bound"'

# A deleted claim looks for its Server in the cache.
- name: claim-finalized-from-the-cache
  edits:
    - file: controller/serverclaim/controller.go
      find: ":= c.boundServer(ctx, c.Client.Live, claim)"
      replace: ":= c.boundServer(ctx, c.Client.Reader, claim)"
  caughtBy: stale-servers-get-one-binding
  saying: 'Server/node-0-system-0: metadata.annotations.metal.ironcore.dev/claim-deleted is absent, not "default/web"'

# A deleted claim goes although its Server could not be told.
- name: claim-gone-before-its-server-knows
  edits:
    - file: controller/serverclaim/controller.go
      find: "key.String())\n\t\t})\n\t\tif err != nil {"
      replace: "key.String())\n\t\t})\n\t\tif err != nil && false {"
  caughtBy: finalizers-outlast-an-outage
  saying: "ServerClaim/default/web does not exist"

# A Server that becomes free wakes no claim.
- name: waiting-claim-not-woken
  edits:
    - file: controller/serverclaim/controller.go
      find: "return []string{object.GetName(), anyServer}"
      replace: "return []string{object.GetName()}"
  caughtBy: competing-claims
  saying: "no free Server fits the claim"

# OwnerApproval goes ahead without the approval.
- name: approval-not-needed
  edits:
    - {file: controller/servermaintenance/queue.go, find: "return approved", replace: "return approved || true"}
  caughtBy: maintenance-waits-for-approval
  saying: "tenant-undisturbed"

# A claim that is out of sight counts as no claim.
- name: unseen-claim-approves
  edits:
    - file: controller/servermaintenance/queue.go
      find: "q.server.Spec.ServerClaimRef == nil ||"
      replace: "q.claim == nil ||"
  caughtBy: claim-out-of-sight-destroys-nothing
  saying: "reason: WaitingForApproval"

# An approval admits a maintenance that has no policy.
- name: approval-admits-any-policy
  edits:
    - file: controller/servermaintenance/queue.go
      find: " || maintenance.Spec.Policy != v1alpha1.MaintenanceOwnerApproval"
      replace: ""
  caughtBy: maintenances-take-turns
  saying: an approval admits none that has no policy

# The lower priority goes first.
- name: lowest-priority-first
  edits:
    - file: controller/servermaintenance/queue.go
      find: "cmp.Compare(b.Spec.Priority, a.Spec.Priority)"
      replace: "cmp.Compare(a.Spec.Priority, b.Spec.Priority)"
  caughtBy: maintenances-queue
  saying: 'ServerMaintenance/default/urgent: status.state is "Pending", not "InMaintenance"'

# Enforced has no precedence at the same priority.
- name: enforced-does-not-go-first
  edits:
    - file: controller/servermaintenance/queue.go
      find: "cmp.Compare(lenient(a), lenient(b))"
      replace: "cmp.Compare(lenient(b), lenient(a))"
  caughtBy: maintenances-take-turns
  saying: 'Server/node-system-0: spec.serverMaintenanceRef.name is "asking", not "senior"'

# A maintenance takes a Server that another holds.
- name: holder-displaced
  edits:
    - {file: controller/servermaintenance/queue.go, find: "q.server.Spec.ServerMaintenanceRef == nil && ", replace: ""}
  caughtBy: maintenances-take-turns
  saying: 'not "holder"'

# The maintenances of all Servers stand in one queue.
- name: queue-of-every-server
  edits:
    - file: controller/servermaintenance/queue.go
      find: "reader.ListByField(ctx, &all, serverField, q.server.Name)"
      replace: "reader.List(ctx, &all)"
  caughtBy: maintenances-take-turns
  saying: 'ServerMaintenance/default/holder: status.state is "Pending", not "InMaintenance"'

# A Server is handed to a maintenance that could vanish without freeing it.
- name: heir-without-a-finalizer
  edits:
    - file: controller/servermaintenance/queue.go
      find: " && controllerutil.ContainsFinalizer(next, v1alpha1.ServerMaintenanceFinalizer)"
      replace: ""
  caughtBy: maintenance-boots-its-own-image
  saying: 'Server/node-system-0: spec.serverMaintenanceRef is {"name":"ignored","namespace":"default"}, not absent'

# A contest is settled by name alone.
- name: age-does-not-count
  edits:
    - {file: scope/seniority.go, find: "a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time)", replace: "0"}
  caughtBy: maintenances-take-turns
  saying: 'Server/node-system-0: spec.serverMaintenanceRef.name is "junior", not "senior"'

# A maintenance takes a Server on what the cache says.
- name: approval-read-from-the-cache
  edits:
    - file: controller/servermaintenance/controller.go
      find: "if q, err = c.readQueue(ctx, c.Client.Live,"
      replace: "if q, err = c.readQueue(ctx, c.Client.Reader,"
  caughtBy: stale-claims-take-nothing
  saying: "Server/node-system-0 matched"

# A maintenance takes a Server although its finalizer could not be stored.
- name: locked-without-a-finalizer
  edits:
    - file: controller/servermaintenance/controller.go
      find: "AddFinalizer(maintenance, v1alpha1.ServerMaintenanceFinalizer) }); err != nil"
      replace: "AddFinalizer(maintenance, v1alpha1.ServerMaintenanceFinalizer) }); false"
  caughtBy: unrecorded-steps-are-not-taken
  saying: "Server/node-system-0 matched"

# An approval stays on the claim, and admits the next maintenance.
- name: approval-outlives-its-maintenance
  edits:
    - file: controller/servermaintenance/controller.go
      find: "\t\tdelete(q.claim.Labels, v1alpha1.MaintenanceApprovedLabel)\n"
      replace: ""
  caughtBy: maintenance-waits-for-approval
  saying: 'ServerClaim/default/web: metadata.labels is {"metal.ironcore.dev/maintenance-approved":""}, not absent'

# A maintenance is InMaintenance before its Server is.
- name: in-maintenance-too-early
  edits:
    - file: controller/servermaintenance/controller.go
      find: "case server.Status.State != v1alpha1.ServerStateMaintenance:"
      replace: "case false:"
  caughtBy: maintenance-holds-a-deletion-up
  saying: "neither Server has entered Maintenance yet"

# Deleting a maintenance that only waits frees the Server.
- name: any-maintenance-unlocks
  edits:
    - file: controller/servermaintenance/controller.go
      find: "spec.ServerMaintenanceRef.Names(maintenance) {\n\t\terr"
      replace: "spec.ServerMaintenanceRef != nil {\n\t\terr"
  caughtBy: maintenances-take-turns
  saying: 'not "holder"'

# A deleted maintenance looks for its lock in the cache.
- name: maintenance-finalized-from-the-cache
  edits:
    - file: controller/servermaintenance/controller.go
      find: "q, err := c.readQueue(ctx, c.Client.Live,"
      replace: "q, err := c.readQueue(ctx, c.Client.Reader,"
  caughtBy: stale-servers-get-one-binding
  saying: 'Server/node-2-system-0: spec.serverMaintenanceRef is {"name":"repair","namespace":"default"}, not absent'

# A deleted maintenance goes although its Server could not be read.
- name: maintenance-gone-in-an-outage
  edits:
    - file: controller/servermaintenance/controller.go
      find: "if client.IgnoreNotFound(err) != nil {"
      replace: "if err != nil && false {"
  caughtBy: finalizers-outlast-an-outage
  saying: "ServerMaintenance/default/repair does not exist"

# A Server leaves Maintenance between two maintenances.
- name: no-hand-over
  edits:
    - {file: controller/servermaintenance/controller.go, find: "= q.heir(), nil", replace: "= nil, nil"}
  caughtBy: maintenances-take-turns
  saying: "the Server goes straight from one to the next"

# A boot configuration is Ready although its Server is not found.
- name: missing-target-unreported
  edits:
    - file: controller/serverbootconfiguration/controller.go
      find: "target); err != nil"
      replace: "target); client.IgnoreNotFound(err) != nil"
  caughtBy: boot-configuration-finds-its-targets
  saying: "ServerBootConfiguration/default/rescue: condition Ready is True, reason Prepared"

# A maintenance with an invalid spec holds the queue up.
- name: invalid-maintenance-eligible
  edits:
    - {file: controller/servermaintenance/queue.go, find: 'if problemWith(maintenance) != "" {', replace: "if false {"}
  caughtBy: maintenances-take-turns
  saying: "ServerMaintenance/default/holder"

# Any maintenance takes a free Server, although another is first.
- name: queue-jumped
  edits:
    - {file: controller/servermaintenance/queue.go, find: " && next.UID == maintenance.UID", replace: ""}
  caughtBy: maintenance-boots-its-own-image
  saying: "reason: Queued"

# A claim takes the Server of its namesake in another namespace for its own.
- name: namesake-holds-the-server
  edits:
    - file: controller/serverclaim/bind.go
      find: "server.LiveClaimRef(&s).Names(claim)"
      replace: "server.LiveClaimRef(&s) != nil && s.Spec.ServerClaimRef.Name == claim.Name"
  caughtBy: namesakes-are-strangers
  saying: "ServerClaim/kube-public/web"

# A maintenance ends although its claim cannot be read, and so leaves the approval on it.
- name: unread-claim-keeps-its-approval
  edits:
    - {file: controller/servermaintenance/queue.go, find: "client.IgnoreNotFound(err) != nil", replace: "false"}
  caughtBy: approval-goes-with-its-maintenance
  saying: "spec.serverMaintenanceRef.name is absent, not \"repair\""

# The maintenances that wait for a Server are always listed from the cache.
- name: queue-from-the-cache
  edits:
    - {file: controller/servermaintenance/queue.go, find: "reader.ListByField(", replace: "c.Client.ListByField("}
  caughtBy: stale-queue-admits-nobody
  saying: "of 2 pass (Server/"

# A claim whose binding got no reply binds another Server.
- name: attempt-noted-only-on-success
  edits:
    - file: controller/serverclaim/bind.go
      find: "\tc.attempts.Store(client.ObjectKeyFromObject(claim), chosen.Name)\n"
      replace: ""
    - file: controller/serverclaim/bind.go
      find: "\treturn chosen, loop.Continue(), nil"
      replace: "\tc.attempts.Store(client.ObjectKeyFromObject(claim), chosen.Name)\n\treturn chosen, loop.Continue(), nil"
  caughtBy: lost-binding-is-read-back
  saying: "single-binding: instance prod bound"

# A waiting maintenance that is deleted goes at once, even while the Server is being handed to it.
- name: deleted-heir-does-not-wait
  edits:
    - {file: controller/servermaintenance/controller.go, find: "if holder.DeletionTimestamp != nil {", replace: "if false {"}
  caughtBy: deleted-heir-keeps-no-server
  saying: "ServerMaintenance/default/inspection does not exist"

# A new claim is Bound to the Server that the cache still shows as an earlier namesake's.
- name: namesake-bound-from-the-cache
  edits:
    - {file: controller/serverclaim/bind.go, find: 'claim.Spec.ServerRef != nil && claim.Status.SystemUUID == ""', replace: "false"}
  caughtBy: namesake-waits-out-a-stale-cache
  saying: "ServerClaim/default/db matched"

# A maintenance marks a new claim that only has the name of the one that gave its Server up.
- name: namesake-asked-for-consent
  edits:
    - {file: controller/servermaintenance/queue.go, find: "server.LiveClaimRef(q.server)", replace: "q.server.Spec.ServerClaimRef"}
  caughtBy: namesake-is-asked-for-no-consent
  saying: "the Server still names the claim that gave it up"

# The same, on the word of the cache.
- name: namesake-asked-from-the-cache
  edits:
    - {file: controller/servermaintenance/controller.go, find: 'q.claim.Labels[v1alpha1.MaintenanceNeededLabel] == ""', replace: "false"}
  caughtBy: namesake-is-asked-for-no-consent
  saying: "ServerClaim/default/db matched"
