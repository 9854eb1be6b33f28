# Bugs on the way from an object to its BMC, and in the connection. mutants.yaml explains the format.

# A BMC write no longer asks the API server whether the instance still holds the address.
- name: no-live-ownership-check
  edits:
    - file: access/guard.go
      find: "holder, err := r.stillHolds(ctx, w.link)"
      replace: "holder, err := w.link.holder, ctx.Err()"
  caughtBy: stale-cache-gives-no-right-to-write
  saying: "(Power) to BMC relabelled"

# The check before a BMC write reads the cache.
- name: ownership-checked-in-the-cache
  edits:
    - file: access/guard.go
      find: "reread(ctx, r.client.Live, link.holder)"
      replace: "reread(ctx, r.client.Reader, link.holder)"
  caughtBy: stale-cache-gives-no-right-to-write
  saying: "(Power) to BMC relabelled"

# A BMC write goes ahead when the API server does not answer.
- name: ownership-assumed-in-an-outage
  edits:
    - file: access/guard.go
      find: "link.holder)\n\tif err != nil {\n\t\treturn nil, err"
      replace: "link.holder)\n\tif err != nil {\n\t\tif err != scope.ErrStale {\n\t\t\treturn link.holder, nil\n\t\t}\n\t\treturn nil, err"
  caughtBy: stale-cache-gives-no-right-to-write
  saying: "(Power) to BMC unasked"

# A write goes to the address that a BMC object had before it was edited.
- name: old-address-still-held
  edits:
    - {file: access/guard.go, find: "hostPort(access) != link.address", replace: "false"}
  caughtBy: stale-cache-gives-no-right-to-write
  saying: "(Power) to BMC readdressed"

# A write goes to the address of an Endpoint that has left the scope.
- name: endpoint-checked-in-the-cache
  edits:
    - {file: access/guard.go, find: "accessOf(ctx, r.client.Live, now)", replace: "accessOf(ctx, r.client.Reader, now)"}
  caughtBy: stale-cache-gives-no-right-to-write
  saying: "(Power) to BMC endpoint"

# A BMC write does not check that the lease is fresh.
- name: no-lease-check
  edits:
    - {file: access/guard.go, find: "return r.client.Leading()", replace: "return nil"}
  caughtBy: deposed-leader-writes-nothing
  saying: "(Power) to BMC node"

# A Server reads from a BMC that is not Enabled.
- name: failing-bmc-used
  edits:
    - {file: access/resolver.go, find: "object.Status.State != v1alpha1.BMCStateEnabled", replace: "false"}
  caughtBy: sessions-recover
  saying: "Server/node-system-0: condition Ready is True, reason Available"

# A session stays open after its BMCSecret has left the scope.
- name: session-outlives-its-secret
  edits:
    - file: access/resolver.go
      find: "holder)\n\tif err != nil {\n\t\tr.Release(holder)"
      replace: "holder)\n\tif err != nil {"
  caughtBy: inline-access-is-checked
  saying: "BMC node: sessions is 1, not 0"

# A session stays open after its Server has changed to a bmcRef.
- name: session-outlives-inline-access
  edits:
    - {file: access/resolver.go, find: "\tr.Release(host)\n", replace: ""}
  caughtBy: inline-access-is-checked
  saying: "BMC node: sessions is 1, not 0"

# A known systemURI is trusted, although another machine may answer at the address.
- name: uuid-not-checked
  edits:
    - file: access/host.go
      find: "systems[0], err = reader.System(ctx, selector.URI)"
      replace: "systems[0], err = reader.System(ctx, selector.URI)\n\t\tselector.UUID = \"\""
  caughtBy: another-machine-at-the-address
  saying: "(Power) to BMC node"

# A power request does not confirm that its Server is unchanged.
- name: server-not-confirmed
  edits:
    - file: access/guard.go
      find: "if w.host != nil {\n\t\tobjects"
      replace: "if w.host != nil && w.host != w.cause {\n\t\tobjects"
  caughtBy: edit-during-a-pass-wins
  saying: "(Power) to BMC node"

# A Server acts on a host that an UnmanagedServer stands for.
- name: rival-unmanaged-server-ignored
  edits:
    - file: access/host.go
      find: "r.checkNotUnmanaged(ctx, server, system); err != nil"
      replace: "r.checkNotUnmanaged(ctx, server, system); false"
  caughtBy: conflict-leaves-the-server-alone
  saying: "Server/node-system-0: condition Ready is True, reason Reserved"

# A Server takes a host over once its UnmanagedServer is not found.
- name: vanished-rival-is-an-adoption
  edits:
    - file: access/host.go
      find: "UnmanagedByAnnotation]; noted {"
      replace: "UnmanagedByAnnotation]; false && noted {"
  caughtBy: conflict-leaves-the-server-alone
  saying: "unmanaged-hands-off: instance prod sent"

# An UnmanagedServer is served although a Server stands for its host.
- name: rival-server-ignored
  edits:
    - file: access/host.go
      find: "for _, rival := range rivals {\n\t\tif (Selector"
      replace: "for _, rival := range rivals[:0] {\n\t\tif (Selector"
  caughtBy: conflict-leaves-the-server-alone
  saying: "UnmanagedServer/node: condition Ready is True, reason Connected"

# An object that fits several systems gets the first.
- name: first-of-several-systems
  edits:
    - {file: access/host.go, find: "switch len(systems) {", replace: "switch min(len(systems), 1) {"}
  caughtBy: inline-access-to-one-of-several-systems
  saying: "UnmanagedServer/second: condition Ready is True, reason Connected"

# UUIDs are compared with their case.
- name: uuid-case-matters
  edits:
    - {file: access/directory.go, find: "strings.EqualFold(s.UUID, uuid)", replace: "s.UUID == uuid"}
  caughtBy: deleted-holders-log-out
  saying: "Server/mine: condition Ready is False, reason UnknownSystem"

# A BMC object does not see the hosts that have its address inline.
- name: same-address-not-related
  edits:
    - file: access/index.go
      find: "return append(r.systemKeys(), addressKey(hostPort(r.direct)))"
      replace: "return nil"
  caughtBy: inline-access-is-checked
  saying: "3 of 3 pass"

# A BMC of another protocol is spoken to in Redfish.
- name: any-protocol-is-redfish
  edits:
    - file: access/target.go
      find: "case !strings.HasPrefix(string(access.Protocol.Name), string(v1alpha1.ProtocolRedfish)):"
      replace: "case false:"
  caughtBy: inline-access-is-checked
  saying: "Server/mine: condition Ready is False, reason InvalidAccess"

# A BMCSecret with no password is used.
- name: login-without-a-password
  edits:
    - {file: access/target.go, find: 'username == "" || !hasPassword', replace: 'username == "" && !hasPassword'}
  caughtBy: inline-access-is-checked
  saying: "Server/mine: condition Ready is False, reason AuthenticationFailed"

# A link or redirect may lead to another address, with the token.
- name: transport-follows-links
  edits:
    - {file: bmc/transport.go, find: "if !t.target.serves(request.URL) {", replace: "if false {"}
  caughtBy: redirect-leads-nowhere
  saying: "bmc-isolation: instance prod sent"

# Only PATCH requests are guarded.
- name: guard-skips-posts
  edits:
    - {file: bmc/guard.go, find: "request.Method == http.MethodGet", replace: "request.Method != http.MethodPatch"}
  caughtBy: stale-cache-gives-no-right-to-write
  saying: "(Power) to BMC relabelled"

# Requests to a BMC are not limited.
- name: no-rate-limit
  edits:
    - {file: bmc/transport.go, find: "if options.Rate > 0 {", replace: "if options.Rate < 0 {"}
  caughtBy: requests-have-limits
  saying: "it happened: instance sparing"

# Each login logs the password.
- name: password-logged
  edits:
    - {file: bmc/login.go, find: "\"net/http\"", replace: "\"log\"\n\t\"net/http\""}
    - file: bmc/login.go
      find: "client, err := c.connect(loginCtx)"
      replace: "log.Printf(\"logging in: %#v\", c.target)\n\tclient, err := c.connect(loginCtx)"
  caughtBy: wrong-password-backs-off
  saying: "secrets-kept"

# A refused password is tried at every poll.
- name: no-login-backoff
  edits:
    - {file: bmc/login.go, find: "time.Now().Before(c.login.notUntil)", replace: "false"}
  caughtBy: wrong-password-backs-off
  saying: "where 1 should; the last: instance prod sent"

# A login that fails for any reason is not tried again for 30 seconds.
- name: backoff-for-any-failure
  edits:
    - file: bmc/login.go
      find: "\tif isUnauthorized(err) {\n"
      replace: "\tif err != nil && c.client == nil {\n\t\tc.login.refusal, c.login.notUntil = err, time.Now().Add(time.Minute)\n\t}\n\tif isUnauthorized(err) {\n"
  caughtBy: sessions-recover
  saying: "BMC/broken: condition Ready is False, reason InternalServerError"

# A request to a BMC has no deadline.
- name: no-request-timeout
  edits:
    - {file: bmc/conn.go, find: ", Timeout: options.RequestTimeout", replace: ""}
  caughtBy: requests-have-limits
  saying: "BMC/silent: it has no condition Ready"

# A session is abandoned after a 401, although the BMC may still have it.
- name: refused-session-not-closed
  edits:
    - file: bmc/conn.go
      find: "\t\tc.endSession()\n\t}\n\treturn c.logInAndDo"
      replace: "\t\tc.client = nil\n\t}\n\treturn c.logInAndDo"
  caughtBy: sessions-recover
  saying: "no-session-leak: instance prod stopped"

# A BMC that has no sessions cannot be used.
- name: no-basic-fallback
  edits:
    - {file: bmc/login.go, find: "!c.login.basic && c.refusesSessions(err)", replace: "false"}
  caughtBy: sessions-recover
  saying: "2 of 2 pass"

# What was known of a BMC's systems is kept after an interruption.
- name: survey-survives-a-restart
  edits:
    - {file: bmc/conn.go, find: "c.interrupted, c.survey = time.Now(), survey{}", replace: "c.interrupted = time.Now()"}
  caughtBy: sessions-recover
  saying: "a BMC that has forgotten its client"

# A connection keeps its credentials when the BMCSecret changes.
- name: old-password-kept
  edits:
    - {file: bmc/pool.go, find: "conn.target == target", replace: "conn.target.Host == target.Host"}
  caughtBy: wrong-password-backs-off
  saying: "{op: Login, status: 201}"

# A holder that gets a new target does not give up the old one.
- name: old-session-kept
  edits:
    - {file: bmc/pool.go, find: "\tp.release(holder)\n\tconn := p.conns", replace: "\tconn := p.conns"}
  caughtBy: wrong-password-backs-off
  saying: "no-session-leak: instance prod stopped"

# A connection closes when any of its holders goes.
- name: shared-session-closed
  edits:
    - {file: bmc/pool.go, find: "conn.holders == 0", replace: "conn.holders >= 0"}
  caughtBy: inline-access-is-checked
  saying: "(Logout) to BMC node"

# A password that a BMC quotes in an error reaches the condition.
- name: echoed-password-shown
  edits:
    - {file: bmc/errors.go, find: "c.redact(explain(answer))", replace: "explain(answer)"}
  caughtBy: wrong-password-backs-off
  saying: "secrets-kept: instance prod wrote the password of BMCSecret/node"

# A reset that the BMC does not offer is sent.
- name: unoffered-reset-sent
  edits:
    - {file: bmc/power.go, find: "len(offered) == 0 ||", replace: "len(offered) >= 0 ||"}
  caughtBy: operations-say-how-they-ended
  saying: "offer GracefulRestart"

# A network boot that is already set is written again.
- name: network-boot-set-twice
  edits:
    - {file: bmc/boot.go, find: "if modeWillDo && ", replace: "if false && modeWillDo && "}
  caughtBy: discovery-step-by-step
  saying: "{op: SetBoot}, count: 1"

# The first manager is taken, whatever bmcUUID says.
- name: manager-uuid-ignored
  edits:
    - {file: bmc/manager.go, find: "uuid == \"\" || strings.EqualFold(uuid, manager.UUID)", replace: "true"}
  caughtBy: sessions-recover
  saying: "BMC/node: condition Ready is True, reason Connected"

# A system that cannot boot gets a Server.
- name: every-system-bootable
  edits:
    - {file: bmc/system.go, find: "resource.isHost()", replace: "true"}
  caughtBy: inventory-is-mirrored
  saying: "(Server/baseboard-system-0)"

# Any failure to read drives or volumes counts as a missing licence.
- name: storage-errors-swallowed
  edits:
    - file: bmc/inventory.go
      find: "case r.conn.isWorthWaitingFor(inventoryID(of), reader.failure, 0):"
      replace: "case false:"
    - file: controller/server/host.go
      find: "v1alpha1.ReasonUnreadable, inventory.Gap"
      replace: "v1alpha1.ReasonUnreadable, \"\""
  caughtBy: optional-parts-block-nothing
  saying: "Server/drive-system-0: it has no condition InventoryComplete"

# The certificate of a BMC is not checked unless a CA file is given.
- name: certificates-unchecked
  edits:
    - file: manager/trust.go
      find: "InsecureSkipVerify: o.SkipCertValidation"
      replace: 'InsecureSkipVerify: o.SkipCertValidation || o.CAFile == ""'
  caughtBy: unknown-certificate-gets-no-password
  saying: "(Read) to BMC unknown"

# A second Endpoint with the same MAC address gets a BMC.
- name: twin-endpoint-enrolled
  edits:
    - {file: controller/endpoint/controller.go, find: "holder != endpoint.Name || err != nil", replace: "err != nil"}
  caughtBy: endpoint-writes-its-children-once
  saying: 'reason: Conflict, message: Endpoint "node"}, count: 2'

# An Endpoint overwrites its BMCSecret with the default password.
- name: credentials-reverted
  edits:
    - {file: controller/endpoint/controller.go, find: 'secret.UID == ""', replace: "true"}
  caughtBy: endpoint-writes-its-children-once
  saying: "BMCSecret/node: data.password differs"

# An Endpoint holds its connection after the BMC has taken over.
- name: endpoint-keeps-its-session
  edits:
    - {file: controller/endpoint/controller.go, find: "\t\tc.Access.Release(endpoint)\n", replace: ""}
  caughtBy: endpoint-writes-its-children-once
  saying: "BMC node: sessions is 1, not 0"

# Every MAC address fits the first entry of the database.
- name: any-device-is-a-bmc
  edits:
    - {file: macdb/macdb.go, find: " && strings.HasPrefix(Normalize(mac), Normalize(device.Prefix))", replace: ""}
  caughtBy: endpoints-stay-in-their-shard
  saying: "bmc-isolation: instance"

# The light and the boot order are written without the guard.
- name: light-unguarded
  edits:
    - {file: bmc/light.go, find: "p.do(ctx, ", replace: "p.conn.doOnSystem(ctx, p.uri, "}
  caughtBy: stale-cache-gives-no-right-to-write
  saying: "to BMC lit"

# A network boot is set without the guard.
- name: network-boot-unguarded
  edits:
    - file: bmc/boot.go
      find: "Once(ctx context.Context) error {\n\treturn p.do(ctx, "
      replace: "Once(ctx context.Context) error {\n\treturn p.conn.doOnSystem(ctx, p.uri, "
  caughtBy: stale-cache-gives-no-right-to-write
  saying: "(SetBoot) to BMC booted"

# Every boot override names the mode.
- name: boot-mode-always-named
  edits:
    - {file: bmc/boot.go, find: "if modeFirst {", replace: "if modeFirst || true {"}
  caughtBy: discovery-meets-odd-hosts
  saying: "(SetBoot) to BMC fixed"

# An IPv4 address in IPv6 form counts as another address.
- name: spelling-hides-an-address
  edits:
    - {file: access/index.go, find: "ip.Unmap().String()", replace: "ip.String()"}
  caughtBy: one-machine-has-one-bmc
  saying: "BMC/spelling: condition Ready is False, reason AuthenticationFailed"

# An Endpoint takes any BMC of its name for its own.
- name: any-bmc-enrols-an-endpoint
  edits:
    - {file: controller/endpoint/controller.go, find: " || ref.Name != endpoint.Name", replace: ""}
  caughtBy: endpoint-adopts-no-bmc
  saying: "Endpoint/taken: condition Ready is True"

# An older Endpoint gets a second BMC for a MAC address that has one.
- name: older-twin-enrolled
  edits:
    - file: controller/endpoint/controller.go
      find: "object != nil || err != nil {\n\t\t\treturn twin"
      replace: "false && object != nil || err != nil {\n\t\t\treturn twin"
  caughtBy: endpoint-writes-its-children-once
  saying: "Endpoint/elder: condition Ready is True"

# A write goes ahead when the UnmanagedServers cannot be listed.
- name: unread-rivals-count-as-none
  edits:
    - file: access/guard.go
      find: "\t\tif err == nil {\n\t\t\terr = r.yieldTo"
      replace: "\t\tif true {\n\t\t\terr = r.yieldTo"
  caughtBy: failed-check-stops-the-write
  saying: "(Power) to BMC rivals"

# A write goes ahead when its BMC's Endpoint cannot be read.
- name: unread-endpoint-still-held
  edits:
    - {file: access/guard.go, find: "return now, err", replace: "return now, nil"}
  caughtBy: failed-check-stops-the-write
  saying: "(Power) to BMC endpoint"

# A Server does not see the UnmanagedServer of another BMC object with its address.
- name: twin-bmc-not-related
  edits:
    - {file: access/index.go, find: "range twins {", replace: "range twins[:0] {"}
  caughtBy: every-route-leads-to-one-host
  saying: "(Power) to BMC twin"

# A write that is sent again with another tag is not checked again.
- name: second-try-unguarded
  edits:
    - file: bmc/transport.go
      find: "\treturn checkGuard(request)"
      replace: "\tif t.usage.wrote {\n\t\treturn nil\n\t}\n\treturn checkGuard(request)"
  caughtBy: second-try-is-checked-again
  saying: "matched, where 2 should"

# A boot override for one start counts as a network boot, whatever its target.
- name: any-override-will-do
  edits:
    - {file: bmc/boot.go, find: "OnceBootSourceOverrideEnabled && isArmed(have)", replace: "OnceBootSourceOverrideEnabled"}
  caughtBy: failed-steps-are-taken-again
  saying: "{bmc: disk, op: SetBoot}"

# A Server's BIOS is written without the guard.
- name: managed-bios-unguarded
  edits:
    - file: access/host.go
      find: "link.BIOS(system, guard)"
      replace: "link.BIOS(system, bmc.Guard{Allow: func(context.Context) error { return nil }})"
  caughtBy: lost-bmc-gets-no-settings
  saying: "(WriteBIOS) to BMC managed"

# The search for a Server that the cache lacks stops short by the unmanaged systems.
- name: unmanaged-systems-not-skipped
  edits:
    - {file: access/directory.go, find: "len(cached) + skipped + 1", replace: "len(cached) + 0*skipped + 1"}
  caughtBy: unseen-last-server-holds-settings-up
  saying: "(WriteManager) to BMC node"

# A BMC's restart is sent without the guard.
- name: bmc-restart-past-the-scope
  edits:
    - file: access/resolver.go
      find: "link.Restarter(guard)"
      replace: "link.Restarter(bmc.Guard{Allow: func(context.Context) error { return nil }})"
  caughtBy: lost-bmc-is-not-restarted
  saying: "(ResetManager) to BMC node"
