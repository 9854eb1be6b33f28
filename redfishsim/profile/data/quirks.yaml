# Firmware bugs from field reports. Each is the part of a profile that causes it.
# A quirk that is about time sets instantScale, so that it shows in an instant fleet.

- name: session-table-full
  vendor: Dell
  symptom: With 4 sessions open, login gets 503 (RAC0218) until one ends
  sources: https://github.com/stmcginnis/gofish/issues/75
  profile:
    rules:
      - name: session-table-full
        request: {op: Login}
        when: {minSessions: 4}
        status: 503
        body: >-
          {"error": {"code": "Base.1.0.GeneralError", "message": "The request failed.", "@Message.ExtendedInfo":
          [{"MessageId": "IDRAC.2.1.RAC0218", "Message": "No more sessions can be opened.", "Severity": "Informational"}]}}

- name: power-on-conflict
  vendor: Dell
  symptom: Reset On while the host is on gets 409 (PSU501)
  sources: https://github.com/cybozu-go/neco/pull/1520
  profile:
    rules:
      - name: power-on-conflict
        request: {op: Power}
        when: {power: On, body: {ResetType: "On"}}
        status: 409
        body: >-
          {"error": {"code": "Base.1.0.GeneralError", "message": "The request failed.", "@Message.ExtendedInfo":
          [{"MessageId": "IDRAC.2.1.PSU501", "Message": "Server is already powered ON.", "Severity": "Informational"}]}}

- name: restart-while-off
  vendor: HPE
  symptom: A restart while the host is off gets 400, with the key spelt MessageID
  sources: https://github.com/goldyfruit/ansible-ilo/issues/1
  profile:
    rules:
      - name: restart-while-off
        request: {op: Power}
        when: {power: Off, body: {ResetType: [ForceRestart, GracefulRestart]}}
        status: 400
        body: >-
          {"error": {"code": "iLO.0.10.ExtendedInfo", "message": "See @Message.ExtendedInfo.", "@Message.ExtendedInfo":
          [{"MessageID": "iLO.0.10.InvalidOperationForSystemState", "MessageArgs": ["Power is off"]}]}}

- name: boot-locked-in-post
  vendor: HPE
  symptom: A boot PATCH during the power-on self-test gets 400
  sources: https://github.com/ironcore-dev/metal-operator/issues/997
  profile:
    instantScale: 0.02
    rules:
      - name: boot-locked-in-post
        request: {op: SetBoot}
        when: {stage: post}
        status: 400
        body: >-
          {"error": {"code": "iLO.0.10.ExtendedInfo", "message": "See @Message.ExtendedInfo.", "@Message.ExtendedInfo":
          [{"MessageId": "iLO.2.37.UnableToModifyDuringSystemPOST"}]}}

- name: override-needs-target
  vendor: HPE
  symptom: Enabling a boot override with target None gets 400
  sources: https://github.com/ironcore-dev/metal-operator/pull/998
  profile:
    rules:
      - name: override-needs-target
        request: {op: SetBoot}
        when:
          body: {Boot: {BootSourceOverrideEnabled: [Once, Continuous], BootSourceOverrideTarget: None}}
        status: 400
        body: >-
          {"error": {"code": "iLO.0.10.ExtendedInfo", "message": "See @Message.ExtendedInfo.", "@Message.ExtendedInfo":
          [{"MessageId": "Base.1.16.PropertyValueConflict", "MessageArgs": ["BootSourceOverrideEnabled", "BootSourceOverrideTarget"]}]}}

- name: bios-needs-apply-time
  vendor: Dell
  symptom: A BIOS PATCH without an apply time succeeds, but stays pending across reboots
  sources: https://github.com/dell/iDRAC-Redfish-Scripting/issues/84
  profile:
    bios: {jobs: true}

- name: bios-job-committed
  vendor: Dell
  symptom: While a BIOS job is scheduled, further changes and jobs get 400
  sources:
    - https://github.com/quadsproject/quads/issues/726
    - https://github.com/dell/iDRAC-Redfish-Scripting/issues/249
  profile:
    bios: {jobs: true}
    rules:
      - name: bios-job-committed
        request: {op: WriteBIOS, method: [PATCH, POST]}
        when: {biosJob: true}
        status: 400
        body: >-
          {"error": {"code": "Base.1.0.GeneralError", "message": "The request failed.", "@Message.ExtendedInfo":
          [{"MessageId": "IDRAC.2.8.SYS011", "Message": "The pending values are already committed to a job.", "Severity": "Warning"}]}}

- name: system-unavailable
  vendor: Dell
  symptom: Reading a system gets 503 (SYS518) for 30 s after a host has booted
  sources: https://github.com/ironcore-dev/metal-operator/issues/170
  profile:
    instantScale: 0.02
    rules:
      - name: system-unavailable
        request: {op: Read, path: /redfish/v1/Systems/*}
        when: {after: boot, within: 30s}
        status: 503
        body: >-
          {"error": {"code": "Base.1.12.GeneralError", "message": "The request failed.", "@Message.ExtendedInfo":
          [{"MessageId": "IDRAC.2.8.SYS518", "Message": "The data sources are unavailable.", "Severity": "Informational"},
          {"MessageId": "Base.1.12.ServiceTemporarilyUnavailable", "Message": "Try again in 30 seconds.", "MessageArgs": ["30"], "Severity": "Critical"}]}}

- name: wedged
  vendor: Dell
  symptom: Every request gets 504 with an HTML body, until the BMC is reset from outside Redfish
  sources: https://github.com/ironcore-dev/metal-operator/issues/448
  profile:
    faults:
      - name: wedged
        when: {until: managerReset}
        status: 504
        body: <html><head><title>504 Gateway Timeout</title></head><body><h1>Gateway Timeout</h1></body></html>

- name: if-match-required
  vendor: Lenovo (AMI)
  symptom: A PATCH without If-Match gets 428
  sources:
    - https://github.com/stmcginnis/gofish/issues/171
    - https://github.com/ansible/ansible/pull/56150
  profile:
    rules:
      - name: if-match-required
        request: {method: PATCH}
        when: {headers: {If-Match: ""}}
        status: 428
        body: >-
          {"error": {"code": "Ami.1.0.PreconditionHeaderMissing", "message": "If-Match is required.", "@Message.ExtendedInfo":
          [{"MessageId": "Ami.1.0.PreconditionHeaderMissing", "Message": "If-Match is required.", "Severity": "Critical"}]}}

- name: quoted-etag-refused
  vendor: unnamed
  symptom: Echoing the ETag header gets 412 unless its quotes are removed
  sources: https://github.com/ansible-collections/community.general/pull/3268
  profile:
    protocol: {strongETags: true, exactETags: false}
    rules:
      - name: quoted-etag-refused
        request: {method: PATCH}
        when: {headers: {If-Match: '*"*'}}
        status: 412

- name: account-slots
  vendor: Dell
  symptom: POST to Accounts gets 405; an empty slot must be patched
  sources: https://github.com/ironcore-dev/metal-operator/pull/913
  profile:
    accounts: {slots: 16, firstID: 2}

- name: drives-need-license
  vendor: Supermicro
  symptom: Listed drives get 403 (OemLicenseNotPassed) despite valid credentials
  sources: https://github.com/metal-stack/go-hal/issues/67
  profile:
    rules:
      - name: drives-need-license
        request: {op: Read, path: "*/Drives/*"}
        status: 403
        body: >-
          {"error": {"code": "Base.v1_4_0.GeneralError", "Message": "The request failed.", "@Message.ExtendedInfo":
          [{"MessageId": "SMC.1.0.OemLicenseNotPassed", "Message": "This needs a license.", "Severity": "Warning"}]}}

- name: paged-collections
  vendor: Dell
  symptom: Collections stop at 50 members, with a next link; the host has 64 DIMMs to show it
  sources:
    - https://github.com/dell/iDRAC-Redfish-Scripting/issues/270
    - https://github.com/ansible-collections/community.general/issues/7011
  profile:
    protocol: {pageSize: 50}
    inventory: {dimms: 64}

- name: task-lost-after-update
  vendor: HPE
  symptom: After a BMC update its task and monitor get 404, so success is never shown
  sources:
    - https://github.com/ironcore-dev/metal-operator/issues/668
    - https://github.com/ironcore-dev/metal-operator/issues/617
  profile:
    update: {losesTask: true}

- name: pxe-ignores-shutdown
  vendor: any
  symptom: GracefulShutdown is accepted, but a host that booted from the network stays on
  sources: https://github.com/ironcore-dev/metal-operator/pull/129
  profile:
    rules:
      - name: pxe-ignores-shutdown
        request: {op: Power}
        when: {stage: network, body: {ResetType: GracefulShutdown}}
        status: 204

- name: power-off-lag
  vendor: OpenBMC
  symptom: Power-off returns at once, but the host reads On for 60 s more
  sources: https://github.com/xcat2/xcat-core/pull/4047
  profile:
    instantScale: 0.02
    timing: {powerOffLag: 60s}

- name: sliding-lockout
  vendor: OpenBMC (IBM)
  symptom: Five bad logins lock the account for 300 s, and every try restarts the timer
  sources: https://github.com/ibm-openbmc/openbmc/pull/90
  profile:
    accounts:
      lockout: {threshold: 5, duration: 5m, sliding: true}

- name: slow-manager-reset
  vendor: Dell
  symptom: Manager.Reset is accepted, then the BMC is off the network for 5 minutes
  sources: https://github.com/openshift/release/pull/68061
  profile:
    instantScale: 0.02
    timing: {managerReset: 5m}

- name: duplicate-subscription
  vendor: unnamed
  symptom: Repeating a subscription gets 400, with ResourceAlreadyExists for Destination and Context
  sources: https://github.com/ironcore-dev/metal-operator/issues/862
  profile:
    events: {unique: true}
    protocol: {baseRegistry: Base.1.12}

- name: update-stalls
  vendor: Dell
  symptom: Until the BMC is restarted, an update ends as Completed, 100% and Critical (JCP052), and installs nothing
  sources: https://github.com/ironcore-dev/metal-operator/issues/453
  profile:
    update: {stalls: true}

- name: update-refuses-if-match
  vendor: Dell
  symptom: An update with any If-Match header gets 412
  sources: https://github.com/ironcore-dev/metal-operator/pull/1020
  profile:
    rules:
      - name: update-refuses-if-match
        request: {op: Update}
        when: {headers: {If-Match: "*"}}
        status: 412

- name: update-drops-staged
  vendor: unnamed
  symptom: An update discards the image that is staged for another component
  sources: https://github.com/ironcore-dev/metal-operator/pull/733
  profile:
    update: {dropsStaged: true}

- name: task-purged
  vendor: Dell
  symptom: The task of a BIOS update gets 404 once it no longer runs. Only a scheduled job tells a staged image from a failed one
  sources:
    - https://github.com/openstack/ironic/blob/master/releasenotes/notes/fix-dell-silent-failure-b6c93f5434e8311a.yaml
    - https://github.com/bmc-toolbox/bmclib/pull/352
  profile:
    bios: {jobs: true}
    update: {biosJob: true, purgesTask: true}

- name: task-starts-new
  vendor: Dell
  symptom: The task of an update is New for its first minute
  sources: https://github.com/openstack/ironic/blob/master/releasenotes/notes/fix-firmware-update-new-task-state-ae20a293c30843ba.yaml
  profile:
    instantScale: 0.01
    update: {startsNew: true}

- name: monitor-ends-early
  vendor: unnamed
  symptom: A task's monitor answers 200, as if it were over, while the task is Running
  sources: https://github.com/openstack/ironic/blob/master/releasenotes/notes/fix-firmware-update-when-task-remains-running-bbe30ab1059baf32.yaml
  profile:
    instantScale: 0.01
    update: {monitorEndsEarly: true}

- name: task-awaits-boot
  vendor: Dell
  symptom: The task of a BIOS update is Pending, and its job Scheduled, until the host boots. With Immediate, the BMC reboots the host
  sources: https://github.com/dell/iDRAC-Redfish-Scripting/issues/166
  profile:
    update: {biosJob: true}

- name: task-ends-when-staged
  vendor: unnamed
  symptom: The task of a BIOS update is Completed before the reboot that installs it. Every built-in profile does this, unless another quirk comes first
  sources: https://github.com/openstack/ironic/blob/master/releasenotes/notes/fix-bios-fw-flash-190220f3beccf2f3.yaml
  profile:
    update: {biosJob: false}

- name: flaps-after-update
  vendor: unnamed
  symptom: After its own update the BMC is silent for 2 minutes, and for 2 more it answers half of the reads with 503
  sources:
    - https://bugs.launchpad.net/ironic/+bug/2092398
    - https://github.com/openstack/ironic/blob/master/releasenotes/notes/bmc-validation-after-firmware-update-3d5f8a9e76c24d1b.yaml
  profile:
    instantScale: 0.005
    timing: {managerReset: 2m}
    rules:
      - name: flaps-after-update
        request: {op: Read}
        when: {after: update, within: 4m}
        probability: 0.5
        status: 503

- name: slow-flash
  vendor: unnamed
  symptom: An image takes 40 minutes to write, in which a power request or a restart ruins it
  sources:
    - https://bugs.launchpad.net/ironic/+bug/2136276
    - https://github.com/openstack/ironic/blob/master/releasenotes/notes/prevent-power-sync-from-interfering-fwup-cde8d478520baed1.yaml
  profile:
    instantScale: 0.001
    timing: {update: 40m}

- name: slow-post
  vendor: unnamed
  symptom: The self-test takes 10 minutes. A new BIOS shows only at its end, and each reboot starts it over
  sources: https://github.com/openstack/ironic/blob/master/releasenotes/notes/fix-node-info-fwupdate-23778908c67d1bd6.yaml
  profile:
    instantScale: 0.002
    timing: {post: 10m}

- name: empty-version
  vendor: unnamed
  symptom: For 2 minutes after a restart, the BMC's FirmwareVersion is empty
  sources: https://github.com/bmc-toolbox/bmclib/pull/267
  profile:
    instantScale: 0.01
    update: {versionBlankFor: 2m}

- name: bmc-image-waits
  vendor: Lenovo
  symptom: The BMC's new image stays staged until a client restarts the BMC
  sources: https://github.com/NVIDIA/libredfish/tree/main/tests/mockups/lenovo/redfish/v1/UpdateService/FirmwareInventory/BMC-Primary-Pending
  profile:
    update: {bmcWaits: true}

- name: update-needs-targets
  vendor: Supermicro
  symptom: SimpleUpdate without Targets gets 400
  sources: https://github.com/bmc-toolbox/bmclib/pull/363
  profile:
    rules:
      - name: update-needs-targets
        request: {op: Update, path: "*SimpleUpdate"}
        when: {body: {Targets: null}}
        status: 400
        body: >-
          {"error": {"code": "Base.v1_10_3.GeneralError", "message": "The request failed.", "@Message.ExtendedInfo":
          [{"MessageId": "Base.1.10.ActionParameterMissing", "MessageArgs": ["UpdateService.SimpleUpdate", "Targets"]}]}}
