# A BMC that fails whenever it must check a password without opening a session.
name: failing-login
faults:
  - name: failing-login
    request: {op: Read}
    when: {headers: {Authorization: Basic *}}
    status: 500
