# Bugs that harm a tenant, or spill a secret. mutants.yaml explains the format.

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
