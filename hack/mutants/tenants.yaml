# Bugs in what the Server's controller asks of a claim. mutants.yaml explains the format.

# A host is shut down for a claim that says Off only in the cache.
- name: shutdown-trusts-the-cached-claim
  edits:
    - {file: controller/server/tenant.go, find: "if live.Spec.Power != v1alpha1.PowerOff {", replace: "if false {"}
  caughtBy: stale-claim-switches-nothing-off
  saying: (Power) to BMC node
