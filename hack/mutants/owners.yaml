# Bugs that take an object with any controller for one's own child. mutants.yaml explains the format.

# A maintenance's host boots the configuration of a claim that has the maintenance's name.
- name: maintenance-boots-the-claims-image
  edits:
    - {file: controller/server/maintenance.go, find: "!metav1.IsControlledBy(&configuration, &maintenance)", replace: "metav1.GetControllerOf(&configuration) == nil"}
  caughtBy: claim-and-maintenance-of-one-name
  saying: "(SetBoot) to BMC node"

# A child of another parent is overwritten.
- name: anothers-child-adopted
  edits:
    - {file: scope/client.go, find: "if !metav1.IsControlledBy(child, parent) {", replace: "if metav1.GetControllerOf(child) == nil {"}
  caughtBy: claim-and-maintenance-of-one-name
  saying: "ServerBootConfiguration/default/web"

# A child of another parent is deleted.
- name: anothers-child-deleted
  edits:
    - {file: scope/client.go, find: " || !metav1.IsControlledBy(child, parent) {", replace: " || metav1.GetControllerOf(child) == nil {"}
  caughtBy: claim-and-maintenance-of-one-name
  saying: "called delete on serverbootconfigurations/default/web"

# A maintenance's configuration counts as proof that a claim of its name had the Server, which then skips discovery.
- name: anothers-configuration-skips-discovery
  edits:
    - file: controller/server/tenant.go
      find: "metav1.IsControlledBy(&configuration, &claim)"
      replace: "metav1.GetControllerOf(&configuration) != nil"
  caughtBy: claim-and-maintenance-of-one-name
  saying: "ServerBootConfiguration/default/late-system-0"

# A Server that another controller made gets the BMC's labels.
- name: labels-on-anothers-server
  edits:
    - {file: controller/bmc/servers.go, find: "if !metav1.IsControlledBy(server, object) {", replace: "if metav1.GetControllerOf(server) == nil {"}
  caughtBy: objects-of-other-controllers
  saying: "Server/theirs matched"

# BMC settings end a maintenance that another controller made.
- name: settings-delete-anothers-maintenance
  edits:
    - file: controller/lifecycle/lifecycle.go
      find: ", client.MatchingFields{changeIndex: string(r.Object.GetUID())}"
      replace: ""
    - file: controller/lifecycle/maintenances.go
      find: "case metav1.IsControlledBy(&maintenance, r.Object) && "
      replace: "case metav1.GetControllerOf(&maintenance) != nil && "
  caughtBy: objects-of-other-controllers
  saying: "called delete on servermaintenances/default/theirs"

# A set puts its template into settings that another controller made.
- name: set-adopts-anothers-settings
  edits:
    - file: controller/fanout/pass.go
      find: "if metav1.IsControlledBy(child, p.set) {"
      replace: "if metav1.GetControllerOf(child) != nil {"
  caughtBy: objects-of-other-controllers
  saying: "BIOSSettings/tune: spec.version"
