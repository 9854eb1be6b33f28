# Bugs in what an instance owns, and in how it writes. mutants.yaml explains the format.

# Patches carry no resourceVersion.
- name: no-optimistic-lock
  edits:
    - file: scope/client.go
      find: "client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})"
      replace: "client.MergeFrom(before)"
  caughtBy: edit-during-a-pass-wins
  saying: "Server/node-system-0 matched"

# A deletion does not name the version that was read.
- name: delete-without-preconditions
  edits:
    - file: scope/client.go
      find: "UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())"
      replace: ""
  caughtBy: own-writes-are-read-back
  saying: "api-isolation: instance prod changed"

# An object that has the name of a child is overwritten, whoever controls it.
- name: stranger-adopted
  edits:
    - {file: scope/client.go, find: "if !metav1.IsControlledBy(child, parent) {", replace: "if false {"}
  caughtBy: claim-keeps-its-boot-configuration
  saying: 'not "theirs:1"'

# An object that has the name of a child is deleted, whoever controls it.
- name: stranger-deleted
  edits:
    - {file: scope/client.go, find: " || !metav1.IsControlledBy(child, parent) {", replace: " {"}
  caughtBy: claim-keeps-its-boot-configuration
  saying: "ServerBootConfiguration/default/web does not exist"

# A child that the cache lacks is not looked up on the API server.
- name: own-child-taken-for-foreign
  edits:
    - file: scope/client.go
      find: "err = c.Live.Get(ctx, key, child); apierrors"
      replace: "err = c.Get(ctx, key, child); apierrors"
  caughtBy: own-writes-are-read-back
  saying: "ServerClaim/default/web matched"

# A child is created although the scope would hide it.
- name: child-made-out-of-scope
  edits:
    - {file: scope/client.go, find: "if !c.scope.Owns(child) {", replace: "if false {"}
  caughtBy: scope-is-never-left-by-a-write
  saying: "api-isolation: instance prod called"

# A patch may take its object out of the scope.
- name: patch-leaves-the-scope
  edits:
    - {file: scope/client.go, find: "if !c.scope.Owns(object) {", replace: "if false {"}
  caughtBy: scope-is-never-left-by-a-write
  saying: "api-isolation: instance prod called"

# A patch that changes nothing is sent all the same.
- name: empty-patches-are-sent
  edits:
    - {file: scope/client.go, find: "if equality.Semantic.DeepEqual(before, object) {", replace: "if false {"}
  caughtBy: idle-host-is-kept-off
  saying: "called patch on"

# An object is confirmed against the cache.
- name: confirm-reads-the-cache
  edits:
    - file: scope/client.go
      find: "err := c.Live.Get(ctx, client.ObjectKeyFromObject(object), live)"
      replace: "err := c.Get(ctx, client.ObjectKeyFromObject(object), live)"
  caughtBy: stale-claims-take-nothing
  saying: "Server/spare-system-0 matched"

# An object counts as unchanged as long as it exists.
- name: confirm-ignores-the-version
  edits:
    - file: scope/client.go
      find: " || err == nil && live.GetResourceVersion() != object.GetResourceVersion()"
      replace: ""
  caughtBy: edit-during-a-pass-wins
  saying: "(Power) to BMC node"

# A child does not name its parent, so it outlives it.
- name: child-without-an-owner
  edits:
    - file: scope/client.go
      find: "controllerutil.SetControllerReference("
      replace: "controllerutil.SetOwnerReference("
  caughtBy: discovery-step-by-step
  saying: "metadata.ownerReferences is"

# A list from the API server has the objects of every label.
- name: live-list-without-selector
  edits:
    - {file: scope/reader.go, find: "scoped.LabelSelector = r.scope.selector", replace: "scoped.LabelSelector = nil"}
  caughtBy: maintenances-queue
  saying: 'spec.serverMaintenanceRef.name is absent, not "first"'

# A list from the API server ignores the scope annotation and the expression.
- name: live-list-not-narrowed
  edits:
    - {file: scope/reader.go, find: "err != nil || !r.unsifted", replace: "true"}
  caughtBy: foreign-maintenance-is-no-rival-stream
  saying: 'Server/node-system-0: spec.serverMaintenanceRef.name is absent, not "ours"'

# A single read from the API server returns a foreign object.
- name: live-get-past-the-scope
  edits:
    - {file: scope/reader.go, find: " || err == nil && !r.scope.Owns(object)", replace: ""}
  caughtBy: stale-cache-gives-no-right-to-write
  saying: "(Power) to BMC relabelled"

# An empty scope annotation counts as no annotation.
- name: blank-annotation-is-none
  edits:
    - {file: scope/scope.go, find: "value, present := object", replace: "value, _ := object"}
    - {file: scope/scope.go, find: ' || present != (*want != "")', replace: ""}
  caughtBy: foreign-maintenance-is-no-rival-stream
  saying: "servermaintenances/default/blank"

# The expression does not narrow the scope.
- name: expression-ignored
  edits:
    - {file: scope/scope.go, find: " && (s.expression == nil || s.expression.isTrueOf(object))", replace: ""}
  caughtBy: expression-across-two-labels
  saying: "bmc-isolation: instance prod sent"

# Instances that differ only by their scope annotation share a lease.
- name: lease-ignores-the-annotation
  edits:
    - file: scope/scope.go
      find: "sha256.Sum256([]byte(s.String()))"
      replace: "sha256.Sum256([]byte(s.selector.String()))"
  caughtBy: stopped-leader-hands-over-at-once
  saying: "it has no condition Ready"

# Under a label selector, a child lacks its parent's watch filter, and so is the default instance's too.
- name: watch-filter-not-inherited
  edits:
    - {file: scope/scope.go, find: "return key == v1alpha1.WatchFilterLabel || ", replace: "return "}
  caughtBy: children-inherit-the-scope
  saying: 'ServerBootConfiguration/default/web: metadata.labels.metal.ironcore.dev/watch-filter is absent, not "a"'

# A child gets every label and annotation of its parent.
- name: every-label-inherited
  edits:
    - {file: scope/scope.go, find: "if wanted(key) {", replace: "if true {"}
  caughtBy: children-inherit-the-scope
  saying: "private is"

# An expression that fails counts as true.
- name: failed-expression-owns
  edits:
    - file: scope/expression.go
      find: "return err == nil && result.Value() == true"
      replace: "return err != nil || result.Value() == true"
  caughtBy: expression-on-a-spec-field
  saying: "api-isolation: instance ironic"

# An object that leaves the scope by an annotation or an expression stays in the cache.
- name: departure-not-delivered
  edits:
    - {file: scope/informer.go, find: "return departed", replace: "return false && departed"}
  caughtBy: expression-across-two-labels
  saying: "bmc-isolation: instance prod sent"

# A replica trusts its lease however long ago it renewed it.
- name: stale-lease-trusted
  edits:
    - {file: scope/leadership.go, find: " || time.Since(*renewed) > l.trusted", replace: ""}
  caughtBy: deposed-leader-writes-nothing
  saying: "(Power) to BMC node"

# Scopes with different annotations are said to overlap.
- name: annotations-overlap
  edits:
    - {file: scope/overlap.go, find: "*ours != *theirs", replace: "false"}
  caughtBy: overlapping-scopes-are-announced
  saying: "it happened: 1 of"

# No instance warns of an overlap.
- name: overlap-not-announced
  edits:
    - {file: scope/publisher.go, find: "p.warned[other.Lease] ||", replace: "!p.warned[other.Lease] ||"}
  caughtBy: overlapping-scopes-are-announced
  saying: "no Event is selected"

# An instance that stops leaves its published scope.
- name: notice-left-behind
  edits:
    - {file: scope/publisher.go, find: "_ = p.writer.Delete(ctx, p.lease)", replace: "_ = ctx"}
  caughtBy: overlapping-scopes-are-announced
  saying: "4 of 4 pass"

# The published scopes of running instances are deleted as abandoned.
- name: live-notices-cleared
  edits:
    - {file: scope/publisher.go, find: "!isRenewedWithin(&lease, registrationExpiry)", replace: "true"}
  caughtBy: overlapping-scopes-are-announced
  saying: "objects: Lease"

# A leader that stops does not give its lease up.
- name: lease-kept-at-shutdown
  edits:
    - file: manager/manager.go
      find: "LeaderElectionReleaseOnCancel: true"
      replace: "LeaderElectionReleaseOnCancel: false"
  caughtBy: stopped-leader-hands-over-at-once
  saying: "op: Login, status: 201}, since: stop"

# The registry takes reports of hosts that the instance does not own.
- name: registry-accepts-any-uuid
  edits:
    - file: registry/handler.go
      find: "case !r.servers.Owns(request.Context(), body.SystemUUID):"
      replace: "case false:"
  caughtBy: registry-refuses-foreign-hosts
  saying: "Server/node-system-0 matched"

# An object with the operation ignore is worked on.
- name: ignore-ignored
  edits:
    - {file: access/guard.go, find: "operation == v1alpha1.OperationIgnore || ", replace: ""}
  caughtBy: parked-and-ignored
  saying: "(Power) to BMC node"

# An object that is being moved is worked on.
- name: moving-ignored
  edits:
    - {file: access/guard.go, find: "case v1alpha1.IsMoving(object):", replace: "case false:"}
  caughtBy: ignored-objects-can-be-deleted
  saying: "(ServerClaim/default/moving)"

# An ignored object is never finalized.
- name: ignored-deletion-hangs
  edits:
    - {file: access/guard.go, find: "if object.GetDeletionTimestamp() != nil {", replace: "if false {"}
  caughtBy: ignored-objects-can-be-deleted
  saying: "ServerClaim/default/web: it exists"

# A pass starts from a cached version that is older than the loop's own last write.
- name: pass-on-an-older-version
  edits:
    - file: controller/loop/loop.go
      find: "if !ok || written == object"
      replace: "if true || !ok || written == object"
  caughtBy: own-writes-are-read-back
  saying: 'Server/node-system-0: status.powerState is "On", not "Off"'

# A pass that met a conflict is not repeated.
- name: stale-pass-dropped
  edits:
    - {file: controller/loop/loop.go, find: "reconcile.Result{RequeueAfter: l.stale.When(request.NamespacedName)}", replace: "reconcile.Result{}"}
  caughtBy: unrecorded-steps-are-not-taken
  saying: "expr is not true; status.conditions is"

# A pass that keeps meeting conflicts is repeated at full speed.
- name: stale-pass-never-backs-off
  edits:
    - {file: controller/loop/loop.go, find: "if !isStale {", replace: "if true {"}
  caughtBy: conflicts-back-off
  saying: "since: slowed"

# The wait after failed passes grows to minutes.
- name: failed-pass-sleeps-for-minutes
  edits:
    - {file: controller/loop/loop.go, find: "(firstErrorRetry, longestErrorRetry)", replace: "(firstErrorRetry, 200*longestErrorRetry)"}
  caughtBy: failures-put-nothing-to-sleep
  saying: "since: quiet"

# The status is written although it has not changed.
- name: status-written-every-pass
  edits:
    - file: controller/loop/loop.go
      find: "if !equality.Semantic.DeepEqual(statusOf(before), statusOf(object)) {"
      replace: "if true {"
  caughtBy: idle-host-is-kept-off
  saying: "called update on"

# Each pass records an event.
- name: event-for-every-pass
  edits:
    - {file: controller/loop/events.go, find: "before != nil && before.Reason == outcome.Reason", replace: "false"}
  caughtBy: idle-host-is-kept-off
  saying: "an event is not repeated"

# --quiet-enrolment saves no event.
- name: quiet-enrolment-is-announced
  edits:
    - {file: controller/loop/events.go, find: "l.Pace.Quiet && outcome.Routine", replace: "false"}
  caughtBy: quiet-enrolment-still-reports-trouble
  saying: "a routine enrolment is quiet"

# --quiet-enrolment also hides the end of a BMC's trouble.
- name: recovery-counts-as-routine
  edits:
    - {file: controller/bmc/controller.go, find: "v1alpha1.ConditionReady) == nil", replace: "v1alpha1.ConditionReady) == nil || true"}
  caughtBy: quiet-enrolment-still-reports-trouble
  saying: "the recovery gets an event"

# A list fills the cache with objects that the annotation or the expression leaves out.
- name: cached-list-not-narrowed
  edits:
    - {file: scope/informer.go, find: "return list, keepItems(list, s.admit)", replace: "return list, nil"}
  caughtBy: foreign-maintenance-is-no-rival-list
  saying: 'not "ours"'

# An object that cannot be read counts as unchanged.
- name: unread-object-confirmed
  edits:
    - {file: scope/client.go, find: "return ErrStale\n\t}\n\treturn err\n", replace: "return ErrStale\n\t}\n\treturn nil\n"}
  caughtBy: failed-check-stops-the-write
  saying: "(Power) to BMC server"

# A child that cannot be read counts as deleted.
- name: unread-child-is-gone
  edits:
    - file: scope/client.go
      find: "return client.IgnoreNotFound(err)\n\t}\n\treturn c.Delete"
      replace: "return nil\n\t}\n\treturn c.Delete"
  caughtBy: clean-up-outlasts-failed-reads
  saying: "1 of 1 pass, where 0 should (ServerBootConfiguration/default/node-system-0)"

# Instances with one watch filter share a lease, whatever narrows their scopes.
- name: lease-name-ignores-client-side-scope
  edits:
    - {file: scope/scope.go, find: "!s.decidesInClient() && len(", replace: "len("}
  caughtBy: narrowed-scopes-lead-side-by-side
  saying: "(Lease/default/a-f26702e4.ironcore.dev)"

# A renewal of the lease counts although it was refused.
- name: failed-renewal-trusted
  edits:
    - {file: scope/leadership.go, find: "if err == nil {", replace: "if true {"}
  caughtBy: failed-renewal-is-no-renewal
  saying: "(Write) to BMC node"

# Once the API server says that an object is gone, the next pass goes by the cache again.
- name: gone-object-read-from-the-cache
  edits:
    - file: controller/loop/loop.go
      find: "if l.Gone != nil {"
      replace: "l.written.Delete(request.NamespacedName); if l.Gone != nil {"
  caughtBy: deleted-settings-take-nothing-back
  saying: "Server/node-system-0 matched"

# An object that is being deleted is taken from the cache, which may still have it once it is gone.
- name: finalized-object-read-from-the-cache
  edits:
    - {file: controller/loop/loop.go, find: "return object, l.Client.Live.Get(ctx, key, object)", replace: "return object, nil"}
  caughtBy: finalized-settings-stay-gone
  saying: "Server/node-system-0 matched"
