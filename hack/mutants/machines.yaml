# Bugs that let a write reach the wrong machine, or one that is to be left alone. mutants.yaml explains the format.

# Two BMCs that make contact together both take the machine.
- name: pins-not-assumed
  edits:
    - {file: access/duplicates.go, find: "r.pins.bySystem[key] = object.Name", replace: "_ = key"}
  caughtBy: one-machine-has-one-bmc
  saying: "0 of 2 pass, where 1 should"

# A BMC whose address another has already tries its password there.
- name: second-bmc-logs-in
  edits:
    - {file: access/duplicates.go, find: "if object.Status.Machine != nil {", replace: "if true {"}
  caughtBy: one-machine-has-one-bmc
  saying: "BMC/spelling: condition Ready is False, reason AuthenticationFailed"

# A BMC at a second address of a machine works beside the first.
- name: bmcs-compared-by-address
  edits:
    - file: access/duplicates.go
      find: "&& order < 0 {"
      replace: "&& order < 0 && hostPort(routeOf(&rival).direct) == hostPort(routeOf(object).direct) {"
  caughtBy: one-machine-has-one-bmc
  saying: "BMC/far: condition Ready is True"

# A BMC in Conflict is not woken when the other is deleted.
- name: second-bmc-not-woken
  edits:
    - {file: access/index.go, find: "return append(d.RelatedKeys(ctx, gone), unpinnedKey)", replace: "return nil"}
  caughtBy: one-machine-has-one-bmc
  saying: "the claim gets its Server back"

# A claimed host's Server is derived again under another name.
- name: claim-does-not-name-its-server
  edits:
    - {file: controller/bmc/servers.go, find: "claim != nil {", replace: "claim != nil && false {"}
  caughtBy: tenants-keep-their-systems
  saying: "eventually object: Server/node-system-0, match: {spec: {systemUUID"

# A system gets no Server if another has the name of its place.
- name: derived-name-not-free
  edits:
    - {file: controller/bmc/servers.go, find: "; !taken[name] {", replace: "; true {"}
  caughtBy: tenants-keep-their-systems
  saying: "Server/node-system-0: spec.systemUUID is"

# Two Servers for one machine both drive it.
- name: second-server-works
  edits:
    - {file: access/duplicates.go, find: "first.Name != server.Name {", replace: 'first.Name == "" {'}
  caughtBy: one-machine-has-one-server
  saying: "Server/idle: condition Ready"

# The older of two Servers stands for the host, although the other is claimed.
- name: older-server-beats-the-claimed
  edits:
    - file: access/duplicates.go
      find: "\t\ttrueFirst(a.Spec.ServerClaimRef != nil, b.Spec.ServerClaimRef != nil),\n"
      replace: ""
    - {file: access/duplicates.go, find: " || IsShutOut(&rival, claim)", replace: ""}
  caughtBy: one-machine-has-one-server
  saying: "Server/idle: condition Ready"

# When a claimed Server is deleted, its idle double takes the host.
- name: idle-server-inherits-the-tenant
  edits:
    - {file: access/duplicates.go, find: "if IsShutOut(server, claim) {", replace: "if false {"}
  caughtBy: one-machine-has-one-server
  saying: "Server/idle: condition Ready is"

# A Server in Conflict is not woken when the claim is deleted.
- name: deleted-claim-keeps-its-host
  edits:
    - file: controller/server/controller.go
      find: "\t\tWatches(&v1alpha1.ServerClaim{}, related, builder.WithPredicates(loop.OnlyGone)).\n"
      replace: ""
  caughtBy: one-machine-has-one-server
  saying: "reason Conflict: the host serves claim"

# A second UnmanagedServer for a host can open its gate.
- name: second-gate-opens
  edits:
    - {file: access/duplicates.go, find: "if hasIt && (host", replace: "if hasIt && false && (host"}
  caughtBy: one-machine-has-one-gate
  saying: "BIOSSettings/tune: condition Ready"

# A Server does not yield to an UnmanagedServer at a second address.
- name: unmanaged-known-by-address-only
  edits:
    - {file: access/index.go, find: "o.Spec.BMC, expectedUUID(o))", replace: 'o.Spec.BMC, "")'}
    - file: access/duplicates.go
      find: "MatchingFields{Index: systemKey(system.UUID)}"
      replace: "MatchingFields{Index: bmcKey(routeOf(host).bmc)}"
  caughtBy: one-machine-has-one-gate
  saying: "Server/ours-system-0: condition Ready is True"

# A new BMC derives Servers for the hosts of an External one.
- name: managed-bmc-beside-external
  edits:
    - {file: access/duplicates.go, find: " || isExternal(rival) && !hasServers", replace: ""}
  caughtBy: one-machine-has-one-gate
  saying: "BMC/behind: condition Ready is True"

# A BMC stands for whatever machine answers.
- name: bmc-not-pinned
  edits:
    - file: access/identity.go
      find: "case !expected.Matches(seen) && !isBoardRetired(object, seen, hosts):"
      replace: "case false:"
  caughtBy: stranger-gets-nothing
  saying: "BMC/ours: condition Ready is True"

# An UnmanagedServer stands for whatever machine answers.
- name: unmanaged-host-not-pinned
  edits:
    - file: access/identity.go
      find: "cmp.Or(host.Spec.SystemUUID, host.Status.SystemUUID)"
      replace: "host.Spec.SystemUUID"
  caughtBy: stranger-gets-nothing
  saying: "reason RebootRequired"

# A BMC whose status is lost takes the machine that answers.
- name: lost-status-is-first-contact
  edits:
    - {file: access/identity.go, find: "expected.Systems = uniqueSystemsOf(hosts)", replace: "_ = hosts"}
  caughtBy: stranger-gets-nothing
  saying: "BMC/theirs: condition Ready is True"

# Deleting a Server accepts another machine, and not only a new board.
- name: deleted-server-accepts-a-stranger
  edits:
    - {file: access/identity.go, find: ' && seen.Manager != "" && seen.Manager == pinOf(object).Manager', replace: ""}
  caughtBy: stranger-gets-nothing
  saying: "BMC/ours: condition Ready is True"

# A new board is accepted although its old Server is still there.
- name: server-needs-no-deletion
  edits:
    - {file: access/identity.go, find: " && len(hosts) == 0", replace: ""}
  caughtBy: replaced-board-is-accepted
  saying: "BMC/node: condition Ready is True"

# A write to the BMC itself does not ask which machine it is.
- name: bmc-write-asks-no-machine
  edits:
    - file: access/guard.go
      find: "guard.Machine, guard.OtherMachine = pinOf(object), otherMachine(object)"
      replace: "_ = object"
  caughtBy: stranger-arrives-during-a-pass
  saying: "(WriteAccount) to BMC ours"

# A write to a host trusts what was read when the pass began.
- name: host-write-asks-no-machine
  edits:
    - {file: access/guard.go, find: "bmc.Identity{Systems: []string{w.system.UUID}}", replace: "bmc.Identity{}"}
  caughtBy: stranger-arrives-during-a-pass
  saying: "(WriteBIOS) to BMC node"

# Accepting a replacement leaves the hosts with the old UUID.
- name: acceptance-stops-at-the-bmc
  edits:
    - {file: access/identity.go, find: "if !slices.Contains(seen.Systems, systemOf(host)) {", replace: "if false {"}
  caughtBy: replaced-board-is-accepted
  saying: "UnmanagedServer/theirs: status.systemUUID is"

# A free Server takes a new board with no discovery.
- name: new-board-not-discovered
  edits:
    - {file: controller/server/replacement.go, find: " && isFree {", replace: " && isFree && false {"}
  caughtBy: replaced-board-is-accepted
  saying: "{bmc: free, op: SetBoot}"

# A Server accepts the system of another Server.
- name: acceptance-takes-anothers-host
  edits:
    - {file: access/identity.go, find: "r.checkOnlyServer(ctx, newcomer)", replace: "nil"}
  caughtBy: new-board-gets-no-second-server
  saying: "Server/mine: spec.systemUUID is"

# A new board gets a Server beside that of the old one.
- name: new-board-gets-a-second-server
  edits:
    - {file: controller/bmc/servers.go, find: "return server.Spec.SystemURI == system.URI", replace: "return false"}
  caughtBy: new-board-gets-no-second-server
  saying: "it happened: 4 of 4"

# A write goes through a BMC that is moving.
- name: guard-ignores-the-bmc
  edits:
    - {file: access/guard.go, find: "HandsOff(holder); err != nil {", replace: "HandsOff(holder); false {"}
  caughtBy: hands-off-holds-every-write-Moving
  saying: "reason LoginVerified"

# A write goes through a BMC that the cache does not show as ignored yet.
- name: guard-reads-holds-from-the-cache
  edits:
    - file: access/guard.go
      find: "HandsOff(holder)"
      replace: "func(client.Object) error { return HandsOff(w.link.holder) }(holder)"
  caughtBy: hands-off-holds-every-write-Ignored
  saying: "reason LoginVerified"

# BIOS settings go on waiting when their BMC is no longer ignored.
- name: settings-not-woken-by-their-bmc
  edits:
    - file: controller/biossettings/controller.go
      find: "sameBMC, builder.WithPredicates(predicate.AnnotationChangedPredicate{})"
      replace: "sameBMC, builder.WithPredicates(predicate.Not(predicate.Funcs{}))"
  caughtBy: hands-off-holds-every-write-Ignored
  saying: "BIOSSettings/tune: condition Ready is False, reason Ignored"

# A write to a BMC is not logged.
- name: writes-not-logged
  edits:
    - {file: bmc/guard.go, find: "if loggedIn {\n\t\tguard.logWrite", replace: "if !loggedIn {\n\t\tguard.logWrite"}
  caughtBy: hands-off-holds-every-write-Ignored
  saying: "each write is in the log"

# An operation switches a parked host on.
- name: guard-ignores-the-host
  edits:
    - {file: access/guard.go, find: "HandsOff(object); err != nil {", replace: "HandsOff(object); false {"}
  caughtBy: held-hosts-are-left-alone
  saying: "reason Accepted: force-on-server"

# Settings make a maintenance for a Server that is to be left alone.
- name: settings-take-a-held-server
  edits:
    - file: controller/lifecycle/maintenances.go
      find: "access.HandsOff(r.Target); err != nil {"
      replace: "access.HandsOff(r.Target); false {"
  caughtBy: held-hosts-are-left-alone
  saying: "reason WaitingForMaintenance"

# Settings write to a Server in the middle of its move.
- name: settings-lock-a-moving-server
  edits:
    - {file: controller/lifecycle/lock.go, find: "if v1alpha1.IsMoving(r.Target) && ", replace: "if false && "}
  caughtBy: held-hosts-are-left-alone
  saying: "called patch on servers/moving-system-0"

# A claim binds a Server that is ignored.
- name: ignored-server-is-claimed
  edits:
    - file: controller/serverclaim/bind.go
      find: "case access.Suspension(s) != nil:"
      replace: "case access.Suspension(s) != nil && false:"
  caughtBy: held-hosts-are-left-alone
  saying: "\"ignored-system-0\" is not Reserved yet"

# A maintenance takes a Server that is parked.
- name: maintenance-takes-a-parked-server
  edits:
    - file: controller/servermaintenance/queue.go
      find: "access.HandsOff(q.server) != nil {"
      replace: "access.HandsOff(q.server) != nil && false {"
  caughtBy: held-hosts-are-left-alone
  saying: "ServerMaintenance/default/mine: condition Ready"

# The gate of an ignored UnmanagedServer is closed.
- name: ignored-host-loses-its-gate
  edits:
    - file: controller/biossettings/unmanaged.go
      find: "err != nil && gate.IsOpen() {"
      replace: "err != nil && false {"
  caughtBy: held-hosts-are-left-alone
  saying: "BIOSSettings/tune: condition Ready is True"

# A BMC that an Endpoint made cannot accept a new machine, since its bmcUUID no longer fits.
- name: bmc-uuid-hides-the-stranger
  edits:
    - {file: controller/bmc/identity.go, find: 'object.Spec.BMCUUID != "" &&', replace: "false &&"}
  caughtBy: replaced-board-is-accepted
  saying: "fits bmcUUID"

# A claim whose boot configuration is gone too does not get its Server back.
- name: claim-known-by-its-boot-only
  edits:
    - {file: controller/server/tenant.go, find: ' || claim.Status.SystemUUID != ""', replace: ""}
  caughtBy: tenants-keep-their-systems
  saying: "SetBoot"

# An ignored claim still switches its host.
- name: ignored-claim-switches
  edits:
    - file: controller/server/states.go
      find: "err != nil && claim.Spec.Power != v1alpha1.PowerOn {"
      replace: "err != nil && false {"
  caughtBy: tenants-keep-their-systems
  saying: "BMC node: power is"

# A BMC that is applied again takes any machine, although a claim holds its old one.
- name: new-bmc-forgets-the-claim
  edits:
    - {file: access/identity.go, find: "range claims.Items {", replace: "range claims.Items[:0] {"}
  caughtBy: claim-gets-no-stranger
  saying: "BMC/node: condition Ready is True"

# A claim gets a new Server of the old name, although that is another machine.
- name: claim-takes-a-namesake
  edits:
    - {file: controller/server/tenant.go, find: 'held != "" && ', replace: "false && "}
  caughtBy: claim-gets-no-stranger
  saying: "Server/blades-system-0: condition Ready is"

# A claimed Server is not derived again while it has a double.
- name: double-prevents-derivation
  edits:
    - file: controller/bmc/servers.go
      find: "!access.IsShutOut(&server, claim) {"
      replace: "!access.IsShutOut(&server, claim) || true {"
  caughtBy: claimed-server-comes-back-beside-a-double
  saying: "Server/node-system-0 does not exist"

# A Server that comes back for its claim gives way to its older double.
- name: double-outranks-the-returning
  edits:
    - {file: access/duplicates.go, find: " || IsShutOut(&rival, claim)", replace: ""}
  caughtBy: claimed-server-comes-back-beside-a-double
  saying: "Server \"double\" stands for the same system"

# Two BMCUsers manage one account through two BMCs.
- name: accounts-by-bmc-object
  edits:
    - file: controller/bmcuser/controller.go
      find: "object.Name != name && object.Status.Machine == nil"
      replace: "object.Name != name"
  caughtBy: one-account-has-one-user
  saying: "BMCUser/second: condition Ready is True"

# An older BMCUser that is renamed takes another's account.
- name: renamed-user-takes-the-account
  edits:
    - {file: controller/bmcuser/controller.go, find: "newcomer(&a)+newcomer(&b) == 0 {", replace: "idleness(&a) < 0 {"}
  caughtBy: one-account-has-one-user
  saying: "BMCUser/older: condition Ready is True"

# An ignored BMC is written to through a second BMC for its machine.
- name: ignored-bmc-reached-another-way
  edits:
    - {file: access/guard.go, find: "r.checkOtherBMCs(ctx, holder)", replace: "ctx.Err()"}
  caughtBy: one-account-has-one-user
  saying: "BMCUser/late: condition Ready is True"

# A BMC that has no pin yet takes writes, whichever machine answers.
- name: unpinned-bmc-takes-writes
  edits:
    - {file: access/guard.go, find: "&& object.Status.Machine == nil {", replace: "&& object.Status.Machine == nil && false {"}
  caughtBy: unpinned-bmc-takes-no-write
  saying: "BMCUser/robot: condition Ready is True"

# Deleting an ignored BMC lets the writes to its hosts through.
- name: deletion-ends-the-hold-on-hosts
  edits:
    - {file: access/guard.go, find: "isBMC && w.host != nil &&", replace: "isBMC && false &&"}
  caughtBy: deleted-bmc-stays-ignored
  saying: "(Power) to BMC node"

# A BMCUser may change the account that another BMC for its machine logs in with.
- name: login-of-a-twin-is-managed
  edits:
    - {file: access/accounts.go, find: "append(others, link.username)", replace: "append(others[:0], link.username)"}
  caughtBy: no-login-of-a-machine-is-managed
  saying: "BMCUser/first: condition Ready is True"

# A UUID of zeros ties a system to another blade's Server.
- name: blades-share-a-server
  edits:
    - {file: controller/bmc/servers.go, find: "&& !mayBeAnotherBlade", replace: "&& (!mayBeAnotherBlade || true)"}
  caughtBy: blades-without-identity-keep-their-servers
  saying: "Server/node-system-1 does not exist"

# A BMCUser cannot be deleted from a BMC that has no account service.
- name: user-without-an-account-stays
  edits:
    - {file: controller/bmcuser/controller.go, find: '&& user.Status.ID == "" {', replace: "&& false {"}
  caughtBy: deletions-end-and-clean-up
  saying: "BMCUser/robot: it exists"

# Deleted BIOS settings leave their values staged at the first failed read.
- name: withdrawal-gives-up-at-once
  edits:
    - {file: controller/biossettings/staged.go, find: "< withdrawalPatience {", replace: "< withdrawalPatience && false {"}
  caughtBy: deletions-end-and-clean-up
  saying: "BIOSSettings/node does not exist"

# Accepting a replacement on a BMC overwrites another operation on its hosts, such as ignore.
- name: acceptance-overwrites-host-operation
  edits:
    - file: access/identity.go
      find: "if v1alpha1.OperationOf(host) != \"\" {"
      replace: "if IsAccepting(host) {"
  caughtBy: ignore-outlasts-other-changes
  saying: "Server/swapped-system-0: metadata.annotations"

# Of two UnmanagedServers for one host the older works, and not the first to make contact.
- name: older-unmanaged-server-takes-over
  edits:
    - file: access/duplicates.go
      find: "if hasIt && (host.Status.SystemUUID != system.UUID || scope.BySeniority(&rival, host) < 0) {"
      replace: "if hasIt && scope.BySeniority(&rival, host) < 0 {"
  caughtBy: first-contact-outranks-age
  saying: "UnmanagedServer/older: condition Ready is True"

# An ignored claim stops all power requests, so its host does not get its power back after a maintenance.
- name: ignored-claim-keeps-host-off
  edits:
    - file: controller/server/states.go
      find: "err != nil && claim.Spec.Power != v1alpha1.PowerOn {"
      replace: "err != nil {"
  caughtBy: ignore-outlasts-other-changes
  saying: "reason Ignored: ServerClaim/web"

# A BMC that gave way is not woken when the other goes.
- name: unpinned-heir-sleeps
  edits:
    - {file: access/index.go, find: "if r.unpinned {", replace: "if false {"}
  caughtBy: double-takes-over-at-once
  saying: "BMC/far: condition Ready is False, reason Conflict"
