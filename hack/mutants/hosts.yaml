# Bugs in a Server's states and in its power. mutants.yaml explains the format.

# A Server is handed back once the shutdown was sent, not once it is confirmed.
- name: release-before-power-off
  edits:
    - file: controller/server/states.go
      find: "func (h *host) release(ctx context.Context) (loop.Outcome, error) {\n\tif off, err := h.drive(ctx, v1alpha1.PowerOff, nil); !off {"
      replace: "func (h *host) release(ctx context.Context) (loop.Outcome, error) {\n\tif _, err := h.drive(ctx, v1alpha1.PowerOff, nil); err != nil {"
  caughtBy: ignored-shutdown-keeps-the-claim
  saying: 'Server/node-system-0: status.state is "Available", not "Reserved"'

# A claim that is not found counts as deleted.
- name: unseen-claim-released
  edits:
    - file: controller/server/states.go
      find: "key, &claim); err != nil {\n\t\treturn loop.Outcome{}, err"
      replace: "key, &claim); err != nil {\n\t\treturn h.release(ctx)"
  caughtBy: claim-out-of-sight-destroys-nothing
  saying: "tenant-undisturbed"

# The note of another claim's deletion releases the Server.
- name: any-deletion-releases
  edits:
    - file: controller/server/tenant.go
      find: "server.Annotations[v1alpha1.ClaimDeletedAnnotation] == ref.String()"
      replace: 'server.Annotations[v1alpha1.ClaimDeletedAnnotation] != ""'
  caughtBy: claim-keeps-its-boot-configuration
  saying: "(Power) to BMC node"

# A claimed host is switched on before its boot configuration is Ready.
- name: boot-before-it-is-prepared
  edits:
    - file: controller/server/states.go
      find: "configuration.Status.State != v1alpha1.BootConfigurationReady || "
      replace: ""
  caughtBy: claim-keeps-its-boot-configuration
  saying: "(SetBoot) to BMC node"

# A claimed host is switched on for another Server's boot configuration.
- name: boot-of-another-server
  edits:
    - {file: controller/server/states.go, find: " || configuration.Spec.ServerRef.Name != h.server.Name", replace: ""}
  caughtBy: claim-keeps-its-boot-configuration
  saying: "(SetBoot) to BMC node"

# A Server with reclaimPolicy Retain is recycled.
- name: retain-ignored
  edits:
    - file: controller/server/states.go
      find: "h.server.Spec.ReclaimPolicy == v1alpha1.ReclaimRetain"
      replace: "false"
  caughtBy: retained-server-waits
  saying: 'Server/node-system-0: status.state is "Available", not "Released"'

# A claimed Server with no status is discovered again.
- name: lost-status-rediscovers
  edits:
    - file: controller/server/states.go
      find: "state != v1alpha1.ServerStateReleased:"
      replace: 'state != v1alpha1.ServerStateReleased && state != "":'
  caughtBy: lost-status-is-no-rediscovery
  saying: "{state: Initial}"

# A new state is stored only after its work.
- name: state-stored-afterwards
  edits:
    - file: controller/server/states.go
      find: "if err := h.Client.UpdateStatus(ctx, h.server); err != nil {\n\t\treturn loop.Outcome{}, err\n\t}\n"
      replace: ""
  caughtBy: discovery-step-by-step
  saying: 'Server/node-system-0: status.state is "Discovery", not "Available"'

# An Available Server is Ready before its host is off.
- name: ready-while-running
  edits:
    - file: controller/server/states.go
      find: "whenOff loop.Outcome) (loop.Outcome, error) {\n\tif off, err := h.drive(ctx, v1alpha1.PowerOff, nil); !off {"
      replace: "whenOff loop.Outcome) (loop.Outcome, error) {\n\tif _, err := h.drive(ctx, v1alpha1.PowerOff, nil); err != nil {"
  caughtBy: idle-host-is-kept-off
  saying: "reason: WaitingForPowerOff"

# A power request is sent again at every poll.
- name: power-request-repeated
  edits:
    - file: controller/server/power.go
      find: "if underWay {\n\t\treturn false, nil"
      replace: "if false {\n\t\treturn false, nil"
  caughtBy: ignored-shutdown-keeps-the-claim
  saying: "{op: Power}, since: release, count: 1"

# A power request that had no effect is awaited for ever.
- name: power-request-never-overdue
  edits:
    - file: controller/server/power.go
      find: "h.Pace.Clock.Since(condition.LastTransitionTime.Time) < h.Options.PowerTimeout"
      replace: "true"
  caughtBy: overdue-shutdown-is-repeated-or-forced
  saying: 'BMC cut: power is "On"'

# A power request that is sent again does not get its time again.
- name: overdue-for-ever
  edits:
    - file: controller/server/power.go
      find: "\tmeta.RemoveStatusCondition(&h.server.Status.Conditions, transitions[want].condition)\n"
      replace: ""
  caughtBy: overdue-shutdown-is-repeated-or-forced
  saying: "Server/spared-system-0 matched"

# An overdue shutdown becomes a power cut without --enforce-power-off.
- name: power-cut-unasked
  edits:
    - {file: controller/server/power.go, find: "overdue && h.Options.EnforcePowerOff", replace: "overdue"}
  caughtBy: overdue-shutdown-is-repeated-or-forced
  saying: 'BMC spared: power is "Off", not "On"'

# With --enforce-power-off, a host gets no time to shut down.
- name: power-cut-at-once
  edits:
    - file: controller/server/power.go
      find: "overdue && h.Options.EnforcePowerOff"
      replace: "h.Options.EnforcePowerOff"
  caughtBy: overdue-shutdown-is-repeated-or-forced
  saying: 'Server/cut-system-0: status.powerState is "Off"'

# The power that a BMC reports is believed while the opposite request is under way.
- name: old-power-state-believed
  edits:
    - {file: controller/server/power.go, find: "underWay = true", replace: "underWay = power == want"}
  caughtBy: power-request-is-awaited
  saying: "Server/node-system-0 matched"

# A host whose power is changing gets a request.
- name: changing-power-interrupted
  edits:
    - {file: controller/server/power.go, find: "if !overdue {", replace: "if false {"}
  caughtBy: idle-host-is-kept-off
  saying: "(Power) to BMC node"

# A host is switched on although its network boot was refused.
- name: power-on-without-its-boot
  edits:
    - file: controller/server/power.go
      find: "BootFromNetworkOnce(ctx); err != nil"
      replace: "BootFromNetworkOnce(ctx); false"
  caughtBy: power-request-is-awaited
  saying: "(Power) to BMC node"

# The power is moved although the intent could not be stored.
- name: power-moved-unrecorded
  edits:
    - file: controller/server/power.go
      find: "configuration\n\t})\n\tif err != nil {"
      replace: "configuration\n\t})\n\tif err != nil && false {"
  caughtBy: unrecorded-steps-are-not-taken
  saying: "(Power) to BMC node"

# A running host is switched off for discovery without --enforce-first-boot.
- name: running-host-restarted
  edits:
    - {file: controller/server/discovery.go, find: "if h.Options.EnforceFirstBoot {", replace: "if true {"}
  caughtBy: running-host-is-not-restarted
  saying: "(Power) to BMC node"

# A report counts however old it is.
- name: old-report-believed
  edits:
    - file: controller/server/discovery.go
      find: " && h.Pace.Clock.Since(report.Timestamp) < h.Options.ReportMaxAge"
      replace: ""
  caughtBy: discovery-follows-its-flags
  saying: "Server/restarted-system-0 matched"

# Discovery waits for ever.
- name: discovery-never-times-out
  edits:
    - file: controller/server/discovery.go
      find: "h.Pace.Clock.Since(configuration.CreationTimestamp.Time) > h.Options.DiscoveryTimeout"
      replace: "false"
  caughtBy: discovery-follows-its-flags
  saying: 'Server/running-system-0: status.state is "Discovery", not "Initial"'

# A host is switched on for discovery before the boot service is ready.
- name: discovery-boots-unprepared
  edits:
    - file: controller/server/discovery.go
      find: "configuration.Status.State != v1alpha1.BootConfigurationReady"
      replace: "false"
  caughtBy: discovery-step-by-step
  saying: "never request: {op: Power}"

# A second discovery ends on the report of the first.
- name: earlier-report-reused
  edits:
    - {file: controller/server/discovery.go, find: "\th.registry.Forget(h.server.Spec.SystemUUID)\n", replace: ""}
    - {file: controller/server/states.go, find: "\th.registry.Forget(h.server.Spec.SystemUUID)\n", replace: ""}
  caughtBy: maintenances-queue
  saying: "1 matched, where 3 should"

# Each pass hashes the password anew, and so rewrites the ignition.
- name: ignition-rewritten
  edits:
    - {file: controller/server/ignition.go, find: 'secret.Annotations[passwordHashAnnotation] != ""', replace: "false"}
  caughtBy: discovery-step-by-step
  saying: "called patch on secrets"

# A restart is sent although its annotation could not be removed.
- name: reset-before-its-annotation-goes
  edits:
    - file: controller/server/operations.go
      find: "err != nil {\n\t\treturn err\n\t}\n\n\terr := h.hardware"
      replace: "false {\n\t\treturn err\n\t}\n\n\terr := h.hardware"
  caughtBy: unrecorded-steps-are-not-taken
  saying: "(Power) to BMC node"

# A restart is sent before the status says that it may have been.
- name: reset-unrecorded
  edits:
    - file: controller/server/operations.go
      find: "if err := h.Client.UpdateStatus(ctx, h.server); err != nil {\n\t\treturn err\n\t}\n"
      replace: ""
  caughtBy: restart-is-never-repeated
  saying: "Server/node-system-0: condition OperationDone is True, reason Accepted"

# A restart whose reply is lost is reported as refused.
- name: lost-reply-is-a-refusal
  edits:
    - {file: controller/server/operations.go, find: "ok && failure.Status != 0", replace: "ok"}
  caughtBy: operations-say-how-they-ended
  saying: "reason: ConnectionFailed"

# A Server that was parked in Discovery becomes Available.
- name: unparked-undiscovered
  edits:
    - {file: controller/server/parking.go, find: "\t\treturn before\n", replace: "\t\treturn v1alpha1.ServerStateAvailable\n"}
  caughtBy: parking-waits-its-turn
  saying: "it is not offered to claims undiscovered"

# A Server counts as parked before its host is off.
- name: parked-while-running
  edits:
    - file: controller/server/parking.go
      find: "if off, err := h.movePower(ctx, v1alpha1.PowerOff, false); !off {"
      replace: "if _, err := h.movePower(ctx, v1alpha1.PowerOff, false); err != nil {"
  caughtBy: parking-waits-its-turn
  saying: "Server/node-system-0 matched"

# A boot order is sent again if the BMC lists more devices after it.
- name: boot-order-repeated
  edits:
    - file: bmc/boot.go
      find: "slices.Equal(devices, order[:len(devices)])"
      replace: "(len(devices) == 0 || slices.Equal(devices, order))"
    - file: controller/server/host.go
      find: "if bmc.StartsWith(h.hardware.System.BootOrder, order) {"
      replace: "if len(order) == 0 || slices.Equal(h.hardware.System.BootOrder, order) {"
  caughtBy: boot-order-is-written-once
  saying: "(SetBoot) to BMC node"

# A parked host gets its light and its boot order.
- name: parked-host-configured
  edits:
    - file: controller/server/controller.go
      find: " || server.Status.State == v1alpha1.ServerStateParked"
      replace: ""
    - {file: access/guard.go, find: "; isServer && object", replace: "; isServer && false && object"}
  caughtBy: parking-waits-its-turn
  saying: "(Write) to BMC node"

# A Server is deleted while a maintenance holds it.
- name: deleted-in-maintenance
  edits:
    - file: controller/server/controller.go
      find: "deleted && server.Spec.ServerMaintenanceRef == nil"
      replace: "deleted"
  caughtBy: maintenance-holds-a-deletion-up
  saying: "holds objects: Server"

# A Server in maintenance whose BMC is gone can never be deleted.
- name: deletion-waits-for-a-lost-bmc
  edits:
    - {file: controller/server/controller.go, find: "deleted && access.IsGone(err)", replace: "false"}
  caughtBy: maintenance-holds-a-deletion-up
  saying: "Server/node-1-system-0: it exists"

# A Server takes along the BIOSSettings that it names, although they are another's.
- name: foreign-settings-deleted
  edits:
    - {file: controller/server/controller.go, find: " || ref.Name != server.Name", replace: ""}
  caughtBy: maintenance-holds-a-deletion-up
  saying: "BIOSSettings/theirs does not exist"

# A Server does not watch its claim.
- name: claim-changes-unnoticed
  edits:
    - file: controller/server/controller.go
      find: "Watches(&v1alpha1.ServerClaim{}, claimed, claimChanged)."
      replace: ""
    - {file: controller/server/controller.go, find: "\tclaimed := ", replace: "\t_ = "}
    - {file: controller/server/controller.go, find: "\tclaimChanged := ", replace: "\t_ = "}
  caughtBy: claim-keeps-its-boot-configuration
  saying: 'Server/node-system-0: status.powerState is "On", not "Off"'

# A maintenance that is not found counts as ended.
- name: unseen-maintenance-ended
  edits:
    - file: controller/server/maintenance.go
      find: "&maintenance); err != nil {\n\t\treturn loop.Outcome{}, err"
      replace: "&maintenance); err != nil {\n\t\treturn h.leaveMaintenance(ctx)"
  caughtBy: maintenance-out-of-sight
  saying: 'not "Maintenance"'

# A maintenance's host is switched on for a boot configuration that is somebody else's.
- name: maintenance-boots-a-stranger
  edits:
    - file: controller/server/maintenance.go
      find: " || !metav1.IsControlledBy(&configuration, &maintenance)"
      replace: ""
  caughtBy: maintenance-boots-its-own-image
  saying: "(SetBoot) to BMC node"

# A maintenance's host is switched on before its boot configuration is Ready.
- name: maintenance-boots-unprepared
  edits:
    - file: controller/server/maintenance.go
      find: "configuration.Status.State != v1alpha1.BootConfigurationReady || "
      replace: ""
  caughtBy: maintenance-boots-its-own-image
  saying: "(SetBoot) to BMC node"

# A maintenance with no boot configuration sets a network boot.
- name: maintenance-always-boots-from-the-network
  edits:
    - {file: controller/server/maintenance.go, find: "ServerPower, ownBoot)", replace: "ServerPower, true)"}
  caughtBy: maintenance-waits-for-approval
  saying: "(SetBoot) to BMC node"

# The inventory of a claimed host is not read again after a maintenance.
- name: inventory-kept-after-maintenance
  edits:
    - file: controller/server/maintenance.go
      find: "if err := h.readInventory(ctx); err != nil {\n\t\t\treturn loop.Outcome{}, err\n\t\t}\n"
      replace: ""
  caughtBy: maintenance-waits-for-approval
  saying: "status.processors is"

# Whatever a BMC gives as a UUID goes into the probe's command line.
- name: odd-uuid-on-the-command-line
  edits:
    - {file: controller/server/ignition.go, find: "!plainUUID.MatchString(uuid)", replace: "false"}
  caughtBy: discovery-meets-odd-hosts
  saying: "to BMC odd"

# With --enforce-first-boot, discovery goes on before the host is off.
- name: first-boot-before-power-off
  edits:
    - file: controller/server/discovery.go
      find: "if off, err := h.drive(ctx, v1alpha1.PowerOff, nil); !off {"
      replace: "if _, err := h.drive(ctx, v1alpha1.PowerOff, nil); err != nil {"
  caughtBy: discovery-follows-its-flags
  saying: "(SetBoot) to BMC restarted"

# An unclaimed Server leaves Maintenance before its host is off.
- name: maintenance-left-while-running
  edits:
    - file: controller/server/maintenance.go
      find: "if off, err := h.drive(ctx, v1alpha1.PowerOff, nil); !off {"
      replace: "if _, err := h.drive(ctx, v1alpha1.PowerOff, nil); err != nil {"
  caughtBy: maintenance-ends-with-the-host-off
  saying: 'not "Maintenance"'

# A power request that failed is awaited as if the BMC had accepted it.
- name: failed-power-request-awaited
  edits:
    - file: controller/server/power.go
      find: "h.resetFor(want, overdue)); err != nil"
      replace: "h.resetFor(want, overdue)); false"
  caughtBy: power-request-is-awaited
  saying: "only the request that failed"

# Parking switches off a host that a maintenance holds.
- name: parked-under-a-maintenance
  edits:
    - {file: controller/server/parking.go, find: "slices.Contains(parkable,", replace: "slices.Contains(append(parkable, v1alpha1.ServerStateMaintenance),"}
  caughtBy: maintenances-take-turns
  saying: "(Power) to BMC node"

# A Server goes without its BIOSSettings when they cannot be read.
- name: unread-settings-left-behind
  edits:
    - {file: controller/server/controller.go, find: "return client.IgnoreNotFound(err)", replace: "return nil"}
  caughtBy: clean-up-outlasts-failed-reads
  saying: "did not hold: Server/node-system-0"

# A discovery ends on a report from before its start.
- name: report-from-a-maintenance-believed
  edits:
    - {file: controller/server/discovery.go, find: "\th.registry.Forget(h.server.Spec.SystemUUID)\n", replace: ""}
  caughtBy: second-discovery-needs-a-new-report
  saying: "(Server/late-system-0)"

# A claimed host gets a network boot with its shutdown.
- name: shutdown-sets-a-boot
  edits:
    - {file: controller/server/power.go, find: "want == v1alpha1.PowerOn && fromNetwork", replace: "fromNetwork"}
  caughtBy: each-request-says-what-it-means
  saying: "(SetBoot) to BMC node"

# A host counts as off unless its BMC says On.
- name: any-power-but-on-is-off
  edits:
    - file: controller/server/power.go
      find: "\tswitch h.hardware.System.Power {"
      replace: "\tif want == v1alpha1.PowerOff && h.hardware.System.Power != v1alpha1.PowerStateOn {\n\t\treturn true, nil\n\t}\n\tswitch h.hardware.System.Power {"
  caughtBy: only-off-counts-as-off
  saying: "not \"Reserved\""

# The report of a host whose systemUUID is in capitals is never dropped.
- name: forget-is-case-sensitive
  edits:
    - {file: registry/registry.go, find: "delete(r.reports, strings.ToLower(uuid))", replace: "delete(r.reports, uuid)"}
  caughtBy: second-discovery-needs-a-new-report
  saying: "pass (Server/mine)"

# A host that reports before its Server names the boot configuration keeps that configuration.
- name: early-report-leaves-its-configuration
  edits:
    - {file: controller/server/discovery.go, find: "if h.server.Spec.BootConfigurationRef == nil {", replace: "if false {"}
  caughtBy: early-report-leaves-nothing
  saying: "ServerBootConfiguration/default/node-system-0"

# A report from before the parking ends the discovery of a host that is off.
- name: report-outlasts-parking
  edits:
    - {file: controller/server/parking.go, find: "h.registry.Forget(h.server.Spec.SystemUUID)", replace: ""}
  caughtBy: parked-host-is-discovered-anew
  saying: "it has booted again"

# A conflict at the end of the pass loses the outcome of a restart.
- name: outcome-lost-in-a-conflict
  edits:
    - {file: controller/server/operations.go, find: "\th.restoreOutcome()\n", replace: ""}
  caughtBy: accepted-restart-outlasts-a-conflict
  saying: "the outcome is known"
