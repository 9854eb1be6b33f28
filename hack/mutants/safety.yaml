# Bugs that harm a tenant, spill a secret or trust a stale cache. mutants.yaml explains the format.

# A Server that is created again is discovered, although a live claim has its host.
- name: recreated-server-is-discovered
  edits:
    - {file: controller/server/tenant.go, find: "return claim.DeepCopy(), nil", replace: "return nil, nil"}
  caughtBy: deleted-server-spares-its-tenant
  saying: tenant-undisturbed

# A claim that merely names a new Server gets it without a discovery.
- name: named-server-skips-discovery
  edits:
    - file: controller/server/tenant.go
      find: "metav1.IsControlledBy(&configuration, &claim)"
      replace: "true || metav1.IsControlledBy(&configuration, &claim)"
  caughtBy: deleted-server-spares-its-tenant
  saying: Server/stranger-system-0

# A live read fetches a foreign secret, and drops it only afterwards.
- name: foreign-secret-fetched
  edits:
    - {file: scope/manager.go, find: "secretFilter{mgr.GetAPIReader(), s.selector}", replace: "mgr.GetAPIReader()"}
  caughtBy: caches-hold-only-their-scope
  saying: called get on bmcsecrets/spare

# Only the cache is asked whether a host has been declared unmanaged.
- name: unmanaged-check-trusts-the-cache
  edits:
    - {file: access/guard.go, find: "r.LiveUnmanagedServers(ctx, server)", replace: "r.UnmanagedServers(ctx, server)"}
  caughtBy: unseen-declaration-stops-the-write
  saying: (Power) to BMC node

# BMC settings need no maintenance for a Server that the cache does not show yet.
- name: settings-overlook-a-new-server
  edits:
    - {file: access/directory.go, find: "if routeOf(&server).bmc == object.Name {", replace: "if false {"}
  caughtBy: unseen-server-holds-bmc-settings-up
  saying: (WriteManager) to BMC node

# An instance whose caches are not yet full ignores SIGTERM.
- name: stop-waits-for-the-caches
  edits:
    - {file: manager/manager.go, find: "if !filled {", replace: "if !filled && false {"}
  caughtBy: stops-while-its-caches-fill
  saying: after SIGTERM, and was killed

# A failure to read a claim's boot configuration counts as the claim never having been bound.
- name: former-claim-read-error-skipped
  edits:
    - file: controller/server/tenant.go
      find: "&configuration); client.IgnoreNotFound(err) != nil {\n\t\t\treturn nil, err\n"
      replace: "&configuration); err != nil {\n\t\t\tcontinue\n"
  caughtBy: former-claim-is-never-guessed
  saying: "tenant-undisturbed"

# A Server goes back to a claim that has changed since the cache saw it.
- name: former-claim-not-confirmed
  edits:
    - {file: controller/server/tenant.go, find: "Confirm(ctx, claim); err != nil", replace: "Confirm(ctx, claim); false"}
  caughtBy: former-claim-is-never-guessed
  saying: "Server/node-system-0 matched"

# Only the cache is asked whether a claim was bound.
- name: former-claim-from-the-cache
  edits:
    - file: controller/server/tenant.go
      find: "Live.Get(ctx, client.ObjectKeyFromObject(&claim)"
      replace: "Get(ctx, client.ObjectKeyFromObject(&claim)"
  caughtBy: former-claim-must-be-live
  saying: "(SetBoot) to BMC kept"

# A Server goes back to a claim that is being deleted.
- name: deleted-claim-gets-its-server-back
  edits:
    - {file: controller/server/tenant.go, find: " || claim.DeletionTimestamp != nil", replace: ""}
  caughtBy: former-claim-must-be-live
  saying: "Server/left-system-0 matched"

# Only the cache is asked whether a BMC has an unmanaged host.
- name: unmanaged-host-check-from-cache
  edits:
    - {file: access/directory.go, find: "hostsErr := d.LiveUnmanagedServers(", replace: "hostsErr := d.UnmanagedServers("}
  caughtBy: unseen-host-keeps-its-bmc-running
  saying: "never object: BMC/declared"

# A BMC's note of unmanaged systems does not keep it from a restart.
- name: unmanaged-check-forgets-noted-systems
  edits:
    - {file: access/directory.go, find: " || object.Annotations[v1alpha1.UnmanagedSystemsAnnotation] != \"\" {", replace: " {"}
  caughtBy: unseen-host-keeps-its-bmc-running
  saying: "BMC/noted"

# A BMC counts as having no unmanaged host when they cannot be listed.
- name: unread-hosts-count-as-none
  edits:
    - {file: access/directory.go, find: " || err != nil, err", replace: ", err"}
  caughtBy: unseen-host-keeps-its-bmc-running
  saying: "match: {status: {state: Pending}}"

# A maintenance takes a Server that is on its way back to its claim, with no approval.
- name: returning-server-looks-unclaimed
  edits:
    - file: controller/servermaintenance/queue.go
      find: "q.returning = former != nil"
      replace: "q.returning = former != nil && false"
  caughtBy: returning-server-admits-no-maintenance
  saying: "Server/node-system-0 matched"

# A host is switched on for a boot configuration that only the cache still has.
- name: boot-configuration-from-the-cache
  edits:
    - {file: controller/server/power.go, find: "live.UID != h.boots.UID", replace: "false"}
  caughtBy: deleted-boot-configuration-boots-nothing
  saying: "(Power) to BMC node"
