# Bugs that show when hardware is replaced, or leaves a property out. mutants.yaml explains the format.

# A Server is made again with the UUID of a board that has gone.
- name: replaced-board-remembered
  edits:
    - {file: bmc/reader.go, find: "r.conn.survey.systems[i] = described", replace: "_ = i"}
  caughtBy: board-swap
  saying: "spec.systemUUID is"

# A BMC whose manager names no manufacturer cannot be restarted over SSH.
- name: vendor-only-from-the-manager
  edits:
    - {file: bmc/reader.go, find: "cmp.Or(manager.Manufacturer, client.Service.Vendor)", replace: "manager.Manufacturer"}
  caughtBy: restart-over-ssh-says-what-is-missing
  saying: "no SSH command is known"

# Only an override that changes the mode names it, so a Supermicro host boots from its disk for a claim.
- name: mode-not-repeated
  edits:
    - {file: bmc/power.go, find: 'strings.EqualFold(system.Manufacturer, "Supermicro")', replace: 'strings.EqualFold(system.Manufacturer, "none")'}
  caughtBy: supermicro-boots-its-claim-new
  saying: 'bootedFrom is "disk"'

# An override that is refused for its mode is not tried without.
- name: mode-insisted-on
  edits:
    - {file: bmc/power.go, find: "HasStatus(p.conn.classify(err), http.StatusBadRequest)", replace: "HasStatus(p.conn.classify(err), http.StatusTeapot)"}
  caughtBy: supermicro-boots-its-claim-old
  saying: "answered 400"
