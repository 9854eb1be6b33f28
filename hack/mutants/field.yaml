# The mistakes of the field reports on firmware updates. mutants.yaml explains the format.

# A task that is Completed counts as a success, whatever its health.
- name: critical-task-is-a-success
  edits:
    - {file: bmc/firmware_tasks.go, find: "health == string(schemas.CriticalHealth)", replace: "false"}
  caughtBy: stalled-job-needs-a-bmc-restart
  saying: "UpgradeTaskFailed"

# The state New counts as a failure.
- name: new-task-is-a-failure
  edits:
    - {file: bmc/firmware_tasks.go, find: "progressOfState[state],", replace: 'progressOfState[strings.Replace(state, "New", "Failed", 1)],'}
  caughtBy: new-task-is-no-failure
  saying: "BMCVersion/node"

# A task that can be read counts as over.
- name: answering-task-is-over
  edits:
    - {file: bmc/firmware_tasks.go, find: "progressOfState[state],", replace: "max(progressOfState[state], TaskDone),"}
  caughtBy: task-state-outranks-the-monitor
  saying: "did not hold: BIOSVersion/node"

# A task that is gone counts as a success on an iDRAC too.
- name: purged-task-is-a-success
  edits:
    - {file: controller/firmware/follow.go, find: "j.hardware.KeepsJobs() && !j.isOfBMC()", replace: "false"}
  caughtBy: purged-task-is-judged-by-its-job
  saying: "BIOSVersion/spoilt"

# An empty version differs from the wanted one.
- name: empty-version-is-another
  edits:
    - {file: controller/firmware/job.go, find: 'j.hardware.Version == "":', replace: "false:"}
  caughtBy: empty-version-is-unknown
  saying: "BMCVersion/blank"

# A BIOS is asked for at once, so that an iDRAC reboots the host by itself.
- name: bios-update-is-immediate
  edits:
    - {file: bmc/firmware.go, find: "wanted = schemas.OnResetOperationApplyTime", replace: "wanted = schemas.ImmediateOperationApplyTime"}
  caughtBy: second-update-spares-a-staged-one
  saying: "unmanaged-hands-off"

# SimpleUpdate is tried with an If-Match first.
- name: update-sends-if-match
  edits:
    - {file: bmc/firmware.go, find: "body: request, task: ignoreTask", replace: 'body: request, tags: entityTags{header: "*"}, task: ignoreTask'}
  caughtBy: update-has-no-if-match
  saying: "2 matched, where 1 should"

# A task gets only the settle time.
- name: flash-gets-the-settle-time
  edits:
    - {file: controller/firmware/follow.go, find: "isOverdue := j.inPhaseFor() > j.Options.Timeout", replace: "isOverdue := j.inPhaseFor() > j.Options.Settle"}
  caughtBy: slow-flash-has-its-own-limit
  saying: "UpgradeTimedOut"

# A task that is gone counts as a failure, whatever the version is.
- name: lost-task-is-a-failure
  edits:
    - file: controller/firmware/follow.go
      find: "case j.runsFlashed() && (err != nil ||"
      replace: "case err == nil && task.Progress == bmc.TaskGone:\n\t\treturn j.failTask(task), nil\n\tcase j.runsFlashed() && (err != nil ||"
  caughtBy: task-lost-after-bmc-update
  saying: "state: Failed"

# A BMC that is silent after its update has failed it.
- name: silent-bmc-fails-its-update
  edits:
    - {file: controller/firmware/record.go, find: "case j.isBusy() && j.inPhaseFor() > j.Options.Timeout:", replace: "case j.isBusy() && j.inPhaseFor() > 0:"}
  caughtBy: bmc-flaps-after-its-update
  saying: "state: Failed"

# A reboot is remembered only by the process that asked for it.
- name: reboot-forgotten-by-a-crash
  edits:
    - file: controller/firmware/controller.go
      find: "remembered, _ := memories.LoadOrStore(object.GetName(), &memory{})"
      replace: |-
        remembered, known := memories.LoadOrStore(object.GetName(), &memory{})
        if flash := view(object).status.Flash; !known && flash != nil {
          flash.Phase, flash.RequestTime.Time = v1alpha1.FlashStaged, time.Unix(1, 0)
        }
  caughtBy: no-reboot-loop-after-a-crash
  saying: "it waits for the self-test"
