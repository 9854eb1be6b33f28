apiVersion: bmclab/v1
kind: Scenario
name: logins-and-shutdowns-have-a-second-way
description: Basic authentication follows a login that is refused or redirected, locks no account, and ForceOff follows a shutdown that fails.
tags: [hardware]
requires: [reference-behaviour]

instances: [{name: prod, args: [--enforce-power-off], started: false}]
fleet:
  - {name: sessionless, owner: prod, enroll: unmanaged}
  - {name: moved, owner: prod, enroll: unmanaged}
  - {name: wrong, owner: prod, enroll: unmanaged, profile: supermicro}
  - {name: failing, owner: prod}
  - {name: refusing, owner: prod}
faults:
  # https://github.com/v1k0d3n/proxmox-redfish/issues/42 : with sessions switched off a login gets 401, while Basic works
  - {name: sessionless, request: {bmc: sessionless, op: Login}, status: 401, truncate: true}
  - {name: moved, request: {bmc: moved, op: Login}, status: 301, headers: {Location: /redfish/v1/SessionService/Sessions/}}
  # https://github.com/RackHD/RackHD/issues/382 : GracefulShutdown is offered, but gets 500
  - {name: failing, request: {bmc: failing, op: Power}, when: &shutdown {body: {ResetType: GracefulShutdown}}, status: 500}
  - {name: refusing, request: {bmc: refusing, op: Power}, when: *shutdown, status: 400}

steps:
  - patch: {object: BMCSecret/wrong, merge: {data: {password: null}, stringData: {password: not-this-one}}}
  - instance: {name: prod, do: start}
  - eventually: {object: BMC/sessionless, condition: {type: Ready}}
  - holds: {object: BMC/sessionless, condition: {type: Ready, reason: AuthenticationFailed}}
  - eventually: {objects: Server, condition: {type: Ready, reason: Available}, count: 2}
  - name: a shutdown that may be under way is not cut short, and one that is refused is not waited for
    holds: {request: {bmc: failing, status: 500}, count: {min: 2}}
  - holds: {request: {bmc: refusing, status: 400}, count: 1}
  - eventually: {objects: UnmanagedServer, condition: {type: Ready, status: True}, count: 2}
  - eventually: {request: {bmc: wrong, status: 401}, count: {min: 2}}
  - name: a third would lock the account
    holds: {request: {bmc: wrong, status: 401}, count: 2, for: 1s}
  - patch: {object: BMCSecret/wrong, merge: {stringData: {password: "${bmc.wrong.password}"}}}
  - eventually: {object: BMC/wrong, condition: {type: Ready, status: True}, within: 10s}
