# Bugs that let one BMC hold the others up. mutants.yaml explains the format.

# A pass keeps its worker while it waits for a BMC.
- name: waiting-pass-keeps-its-worker
  edits:
    - {file: bmc/conn.go, find: "\tdefer BeginWait(ctx)()\n", replace: ""}
  caughtBy: bmcs-that-begin-to-hang-take-no-worker
  saying: "op: Read}, since: silence"
