# Bugs that harm a tenant, spill a secret or trust a stale cache. mutants.yaml explains the format.

# A Server that is created again is discovered, although a live claim has its host.
- name: recreated-server-is-discovered
  edits:
    - {file: controller/server/tenant.go, find: "if metav1.IsControlledBy(&configuration, &claim) {", replace: "if false && metav1.IsControlledBy(&configuration, &claim) {"}
  caughtBy: deleted-server-spares-its-tenant
  saying: tenant-undisturbed

# A claim that merely names a new Server gets it without a discovery.
- name: named-server-skips-discovery
  edits:
    - {file: controller/server/tenant.go, find: "if metav1.IsControlledBy(&configuration, &claim) {", replace: "if true || metav1.IsControlledBy(&configuration, &claim) {"}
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
    - {file: access/host.go, find: "r.LiveUnmanagedServers(ctx, server)", replace: "r.UnmanagedServers(ctx, server)"}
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
