# Bugs in how a slow BMC is reported. mutants.yaml explains the format.

# A BMC that takes seconds for each request just shows Ready.
- name: slow-bmc-unnoticed
  edits:
    - {file: bmc/transport.go, find: "t.latencies.add(time.Since(sent))", replace: "t.latencies.add(0)"}
  caughtBy: slow-bmc-says-so
  saying: "the BMC says that it is slow"

# One request that is held up makes the condition come and go.
- name: one-late-answer-is-slow
  edits:
    - {file: bmchealth/slow.go, find: "len(slow) >= slowAnswers", replace: "len(slow) >= 1"}
  caughtBy: slow-bmc-says-so
  saying: "one late answer is not slowness"
