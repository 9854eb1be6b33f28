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
