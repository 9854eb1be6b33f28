# Bugs in how an instance hands over what is in use. mutants.yaml explains the format.

# The connection is closed under a pass that is waiting for the BMC.
- name: drain-cuts-a-request-short
  edits:
    - {file: access/drain.go, find: " || r.passes.add(holderName(holder), 0) > 0", replace: ""}
  caughtBy: drain-waits-for-the-bmc
  saying: "the request is not cut short"

# The acknowledgement does not wait for the logout.
- name: drain-acknowledged-before-the-logout
  edits:
    - {file: access/drain.go, find: "return !r.pool.IsLoggingOut(holderName(holder))", replace: "return true"}
  caughtBy: drain-waits-for-the-bmc
  saying: "the logout is awaited"

# Other objects' passes go on using a drained BMC.
- name: drained-bmc-is-read
  edits:
    - {file: access/drain.go, find: "if r.isDrainingInCache(ctx, holder) {", replace: "if false {"}
  caughtBy: drain-waits-for-the-bmc
  saying: "drain-kept: instance prod sent"

# A BMC is acknowledged while the cache, by which passes are admitted, lacks the request.
- name: drain-runs-ahead-of-the-cache
  edits:
    - {file: access/drain.go, find: "!r.isDrainingInCache(ctx, holder) || ", replace: ""}
  caughtBy: drain-waits-for-the-cache
  saying: "it happened: BMC/node"

# The request to drain makes the pass lose its status.
- name: drain-loses-the-last-status
  edits:
    - {file: controller/loop/drain.go, find: "l.Drain == nil || !errors.Is", replace: "true || !errors.Is"}
  caughtBy: drain-keeps-the-last-status
  saying: "type: Reset, status: True"

# The answer to an earlier request passes for the answer to a new one.
- name: old-acknowledgement-counts
  edits:
    - {file: controller/loop/drain.go, find: "if v1alpha1.IsDrained(object) {", replace: 'if object.GetAnnotations()[v1alpha1.DrainedAnnotation] != "" {'}
  caughtBy: drain-waits-for-the-bmc
  saying: "drained: second"

# A drained object is finalized by an instance that sees only a part of its group.
- name: drained-object-is-finalized
  edits:
    - {file: controller/loop/loop.go, find: "case v1alpha1.IsDraining(object):", replace: "case v1alpha1.IsDraining(object) && object.GetDeletionTimestamp() == nil:"}
  caughtBy: drained-claim-outlasts-its-deletion
  saying: "the claim is held"

# A claim is unbound because the cache lacks its Server.
- name: claim-unbound-by-the-cache
  edits:
    - {file: controller/serverclaim/controller.go, find: "err == nil && server == nil && wasBound", replace: "false"}
  caughtBy: new-owner-sees-the-server-last
  saying: "it happened: ServerClaim/default/web"

# So is a maintenance.
- name: maintenance-ended-by-the-cache
  edits:
    - {file: controller/servermaintenance/controller.go, find: "&& wasHolding", replace: "&& wasHolding && false"}
  caughtBy: new-owner-sees-the-server-last
  saying: "it happened: ServerMaintenance/default/fix"

# A logout gets only the time that it would at a shutdown.
- name: slow-logout-abandoned
  edits:
    - {file: bmc/pool.go, find: "conn.logOut(p.logouts)", replace: "time.AfterFunc(logoutTimeout, p.endLogouts)\n\t\t\tconn.logOut(p.logouts)"}
  caughtBy: slow-logout-is-awaited
  saying: "one session at a time"
