# Bugs in how a BMCUser creates, rotates and deletes its account. mutants.yaml explains the format.

# A BMCUser changes the password that the operator logs in with.
- name: user-manages-the-operators-login
  edits:
    - {file: controller/bmcuser/controller.go, find: "if accounts.IsOwn(user.Spec.UserName) {", replace: "if false {"}
  caughtBy: one-user-object-per-account
  saying: "BMCUser/sly: condition Ready is"

# A deleted BMCUser removes the operator's own account.
- name: user-deletes-the-operators-login
  edits:
    - file: controller/bmcuser/controller.go
      find: "err != nil || accounts.IsOwn(user.Spec.UserName)"
      replace: "err != nil"
  caughtBy: one-user-object-per-account
  saying: "BMCUser/sly: it exists"

# An older BMCUser takes an account from its holder.
- name: user-age-beats-the-holder
  edits:
    - file: controller/bmcuser/controller.go
      find: "cmp.Compare(newcomer(&a), newcomer(&b))"
      replace: "0*newcomer(&a)"
  caughtBy: one-user-object-per-account
  saying: "BMCUser/elder: condition Ready is True"

# A deleted BMCUser removes an account that another one holds.
- name: user-deletes-a-rivals-account
  edits:
    - file: controller/bmcuser/controller.go
      find: "holder != user.Name || err != nil {\n\t\treturn err"
      replace: "holder == \"\" || err != nil {\n\t\treturn err"
  caughtBy: one-user-object-per-account
  saying: "sent DELETE /redfish/v1/AccountService/Accounts/2 (WriteAccount) to BMC node"

# The finalizer goes although the BMC failed to delete the account.
- name: user-deletion-gives-up
  edits:
    - {file: controller/bmcuser/controller.go, find: "access.IsGone(err) ||", replace: "err != nil ||"}
  caughtBy: one-user-object-per-account
  saying: "BMCUser/holder does not exist"

# A BMCUser whose BMC is gone can never be deleted.
- name: user-deletion-needs-the-bmc
  edits:
    - {file: controller/bmcuser/controller.go, find: "access.IsGone(err)", replace: "access.IsGone(nil)"}
  caughtBy: one-user-object-per-account
  saying: "BMCUser/elder: it exists"

# A refused account is asked for again at every poll.
- name: user-refusal-polled
  edits:
    - file: controller/bmcuser/controller.go
      find: "ok && failure.Refused() {\n\t\treturn loop.Wait"
      replace: "ok && false {\n\t\treturn loop.Wait"
  caughtBy: accounts-fit-the-bmc
  saying: "reason UnknownError: the BMC has no free account slot"

# A rotation starts while the last password is not in force yet.
- name: rotation-overtakes-the-last
  edits:
    - {file: controller/bmcuser/account.go, find: "a.isSettled() && a.isRotationDue", replace: "a.isRotationDue"}
  caughtBy: password-counts-after-a-login
  saying: "called create on bmcsecrets/robot-"

# A secret that was just generated is not found.
- name: user-secret-only-from-the-cache
  edits:
    - {file: controller/bmcuser/account.go, find: "err = a.client.Live.Get(", replace: "err = a.client.Get("}
  caughtBy: password-is-stored-first
  saying: 'reason NotFound: BMCSecret "robot-'

# A secret without a password is sent as an empty one.
- name: user-empty-password-sent
  edits:
    - {file: controller/bmcuser/account.go, find: 'if password == "" {', replace: "if false {"}
  caughtBy: password-counts-after-a-login
  saying: 'reason Refused: account "robot"'

# An account that was made anew keeps its unknown password.
- name: user-new-account-unnoticed
  edits:
    - {file: controller/bmcuser/account.go, find: " || existing.ID != status.ID", replace: ""}
  caughtBy: rotation-follows-period-and-expiry
  saying: "where 5 should; the last: instance prod sent PATCH"

# A new password in the same BMCSecret never reaches the BMC.
- name: user-edited-secret-unnoticed
  edits:
    - {file: controller/bmcuser/account.go, find: " || a.wasEdited(secret)", replace: ""}
  caughtBy: edited-password-is-sent
  saying: "credentials-held"

# An account that was disabled stays so.
- name: user-stays-disabled
  edits:
    - {file: controller/bmcuser/account.go, find: " || !existing.Enabled", replace: ""}
  caughtBy: rotation-follows-period-and-expiry
  saying: "since: disabled"

# An expiry from before the last rotation causes one in every pass.
- name: rotation-for-an-old-expiry
  edits:
    - file: controller/bmcuser/account.go
      find: "existing.Expires.After(last.Time)"
      replace: "!existing.Expires.IsZero()"
  caughtBy: rotation-follows-period-and-expiry
  saying: "should (BMCSecret/node, BMCSecret/robot-"

# An expiry in the future causes a rotation.
- name: rotation-before-the-expiry
  edits:
    - {file: controller/bmcuser/account.go, find: " && existing.Expires.Before(a.now)", replace: ""}
  caughtBy: rotation-follows-period-and-expiry
  saying: "should (BMCSecret/node, BMCSecret/robot-"

# A period of zero means always, and not never.
- name: rotation-with-period-zero
  edits:
    - {file: controller/bmcuser/account.go, find: "a.period > 0 && ", replace: ""}
  caughtBy: rotation-follows-period-and-expiry
  saying: "should (BMCSecret/node, BMCSecret/robot-"

# A pass that is repeated generates another secret.
- name: user-secret-named-at-random
  edits:
    - file: controller/bmcuser/account.go
      find: "a.user.UID, a.user.Generation"
      replace: "rand.Text(), a.user.Generation"
  caughtBy: password-is-stored-first
  saying: "should (BMCSecret/node, BMCSecret/robot-"

# The BMC gets a password although the spec could not name its secret.
- name: password-sent-before-it-is-named
  edits:
    - file: controller/bmcuser/account.go
      find: "\treturn a.client.Patch(ctx, a.user, func() {"
      replace: "\t_ = a.client.Patch(ctx, a.user, func() {"
    - file: controller/bmcuser/account.go
      find: "\t\t}\n\t})\n}\n\n// newPassword"
      replace: "\t\t}\n\t})\n\treturn nil\n}\n\n// newPassword"
  caughtBy: password-is-stored-first
  saying: "(WriteAccount) to BMC node"

# A generated password ignores the BMC's longest.
- name: password-too-long
  edits:
    - file: controller/bmcuser/account.go
      find: "min(cmp.Or(longest, usual), usual)"
      replace: "max(cmp.Or(longest, usual), usual)"
  caughtBy: accounts-fit-the-bmc
  saying: "at most 12 characters"

# A BMC that refuses the password that it has already blocks the rotation.
- name: password-refusal-is-final
  edits:
    - {file: controller/bmcuser/account.go, find: "!ok || !failure.Refused())", replace: "!ok || failure != nil)"}
  caughtBy: password-counts-after-a-login
  saying: 'status.effectiveBMCSecretRef.name is "first", not "copy"'

# A login follows a write that failed, and counts towards a lockout.
- name: password-tried-after-a-failure
  edits:
    - {file: controller/bmcuser/account.go, find: "!ok || !failure.Refused())", replace: "!ok || failure == nil)"}
  caughtBy: password-counts-after-a-login
  saying: "reason Refused: the BMC answered 500: The service had an internal error."

# A password is in force without a test login.
- name: password-not-tried
  edits:
    - file: controller/bmcuser/account.go
      find: "\tcase accepted:"
      replace: "\tcase accepted, written != nil && refusal == nil:"
  caughtBy: password-counts-after-a-login
  saying: 'BMCUser/robot: status.effectiveBMCSecretRef.name is "second", not "copy"'

# An account goes into slot 1, which is IPMI's.
- name: account-in-the-anonymous-slot
  edits:
    - {file: bmc/accounts.go, find: ' && slot.ID != "1"', replace: ""}
  caughtBy: accounts-fit-the-bmc
  saying: "BMCUser/first: status.id is absent"

# A password that the BMC echoes reaches the status.
- name: account-password-echoed
  edits:
    - {file: bmc/accounts.go, find: "redacted(change.Password, ", replace: 'redacted("", '}
  caughtBy: password-counts-after-a-login
  saying: "secrets-kept"

# The password of a new account that the BMC echoes reaches the status.
- name: new-account-password-echoed
  edits:
    - file: bmc/accounts.go
      find: "return redacted(password, a.withAccounts"
      replace: "return redacted(\"\", a.withAccounts"
  caughtBy: password-counts-after-a-login
  saying: "secrets-kept"

# A login that may not read its own account counts as failed.
- name: login-without-rights-fails
  edits:
    - {file: bmc/accounts.go, find: " || response.StatusCode == http.StatusForbidden", replace: ""}
  caughtBy: accounts-fit-the-bmc
  saying: 'BMCUser/first: status.id is absent, not "3"'

# A test login that gets a server error counts as accepted.
- name: login-error-counts
  edits:
    - file: bmc/accounts.go
      find: "response.StatusCode == http.StatusOK || "
      replace: "response.StatusCode != http.StatusUnauthorized || "
  caughtBy: accounts-fit-the-bmc
  saying: 'BMCUser/third: status.effectiveBMCSecretRef is {"name"'

# A failure to read the accounts ends a deletion.
- name: account-gone-on-error
  edits:
    - file: controller/bmcuser/controller.go
      find: "\tif existing == nil || err != nil {\n\t\treturn err\n\t}\n"
      replace: "\tif existing == nil {\n\t\treturn nil\n\t}\n"
  caughtBy: deletion-outlasts-failures
  saying: "BMCUser/slots, BMCUser/starting"

# A secret that is made anew counts as unchanged.
- name: user-secret-known-by-generation
  edits:
    - file: controller/bmcuser/account.go
      find: "secret.Generation, secret.UID"
      replace: "secret.Generation, secret.Name"
  caughtBy: account-outlasts-failures
  saying: "credentials-held"

# A role that the BMC did not take counts as set.
- name: user-role-error-dropped
  edits:
    - file: controller/bmcuser/account.go
      find: "spec.RoleID, password); err != nil {"
      replace: "spec.RoleID, password); err != nil && ctx.Err() != nil {"
  caughtBy: account-outlasts-failures
  saying: "BMCUser/robot: condition Ready is True"

# A disabled account stays so when it gets a password, and fails the login.
- name: password-set-on-a-disabled-account
  edits:
    - file: controller/bmcuser/account.go
      find: "Password: password, Enabled: new(true)}"
      replace: "Password: password}"
  caughtBy: account-is-put-back
  saying: "reason AuthenticationFailed"

# A rotation that was asked for during another waits for the next resync.
- name: queued-rotation-not-requeued
  edits:
    - {file: controller/bmcuser/account.go, find: "return loop.Poll(v1alpha1.ReasonWaitingForBMC,", replace: "return loop.Wait(v1alpha1.ReasonWaitingForBMC,"}
  caughtBy: queued-rotation-needs-no-resync
  saying: "1 matched, where 2 should"
