# A BMC with one free account slot and short passwords, on which nobody may read an account without a session.
name: strict-accounts
accounts: {slots: 3, firstID: 2, maxPassword: 12}
rules:
  - name: no-right-to-read
    request: {op: Read, path: /redfish/v1/AccountService/Accounts/*}
    when: {headers: {Authorization: Basic *}}
    status: 403
