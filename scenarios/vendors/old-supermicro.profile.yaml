name: old-supermicro
manufacturer: Supermicro
rules:
  - name: mode-is-read-only
    request: {op: SetBoot}
    when: {body: {Boot: {BootSourceOverrideMode: "*"}}}
    status: 400
