name: old-ilo
extends: hpe
rules:
  # https://github.com/DMTF/Redfish-Tacklebox/issues/89 : a subscription without EventTypes gets 400
  - name: needs-types
    request: {op: Subscribe, method: POST}
    when: {body: {EventTypes: null}}
    status: 400
    body: '{"error": {"@Message.ExtendedInfo": [{"MessageId": "Base.1.4.PropertyMissing", "MessageArgs": ["EventTypes"]}]}}'
  # https://github.com/HewlettPackard/python-ilorest-library/issues/143 : iLO 4 refuses RoleId in a new account
  - name: no-roles
    request: {op: WriteAccount}
    when: {body: {UserName: ranked, RoleId: "*"}}
    status: 400
    body: '{"error": {"@Message.ExtendedInfo": [{"MessageId": "Base.0.10.PropertyUnknown", "MessageArgs": ["RoleId"]}]}}'
  - name: no-enabled
    request: {op: WriteAccount}
    when: {body: {Enabled: true}}
    status: 400
    body: '{"error": {"@Message.ExtendedInfo": [{"MessageId": "Base.1.4.PropertyUnknown", "MessageArgs": ["Enabled"]}]}}'
  - {name: bare-accounts, request: {method: GET, path: "*/Accounts/*"}, merge: {Enabled: null, RoleId: null}}
