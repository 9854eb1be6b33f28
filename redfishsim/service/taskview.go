package service

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

func (m *Model) taskName(task *machine.Task) string {
	if task.Flash == nil {
		return string(task.Kind)
	}
	component := m.profile.Update.BMC
	if task.Flash.System != nil {
		component = m.profile.Update.BIOS
	}
	if task.Kind == machine.VerifyFirmware {
		return cmp.Or(component.VerifyTask, string(task.Kind))
	}
	return cmp.Or(component.Task, string(task.Kind))
}

// failureMessages has the id and the text with which a task reports each failure.
var failureMessages = map[machine.Failure]struct{ id, text string }{
	machine.BadImage:     {"Update.1.0.VerificationFailed", "The image is not valid."},
	machine.LoginRefused: {"Update.1.0.TransferFailed", "The server of the image refused the user name or the password."},
	machine.Interrupted:  {"Update.1.0.ApplyFailed", "The update was interrupted."},
	machine.Displaced:    {"Update.1.0.ActivateFailed", "Another update has discarded the image."},
	machine.Stalled:      {"IDRAC.2.8.JCP052", "The job made no progress in the time that it had."},
}

func (c *call) taskMessages() []extendedInfo {
	switch task := c.task(); task.State {
	case machine.Completed:
		return c.model().extendedInfo(success())
	case machine.Exception:
		message := failureMessages[task.Flash.Failure]
		return []extendedInfo{{MessageID: message.id, Message: message.text, MessageArgs: []string{}, Severity: "Critical"}}
	default:
		return []extendedInfo{}
	}
}

// showProgress sets the state and the health of a task or a job, under that prefix.
func (c *call) showProgress(body document.Object, prefix string) {
	task := c.task()
	state, health := task.State, "OK"
	if state == machine.Exception {
		health = "Critical"
	}
	switch {
	case state == machine.Exception && task.Flash.Failure == machine.Stalled:
		state, body["PercentComplete"] = machine.Completed, 100
	case c.showsAsNew():
		state, body["PercentComplete"] = "New", 0
	}
	body[prefix+"State"], body[prefix+"Status"], body["Messages"] = state, health, c.taskMessages()
}

func (c *call) showsAsNew() bool {
	return c.task().State == machine.Running && c.model().profile.Update.StartsNew && c.state.Tasks.Percent(c.task()) < 50
}

// handedOver reports whether the task ends at once and leaves the work to a job.
func (c *call) handedOver() bool {
	return c.model().profile.Update.HandOver && c.model().tasks.jobs != nil && c.task().Kind == machine.UpdateFirmware
}

func showTask(c *call, body document.Object) {
	uris := c.model().tasks
	c.showProgress(body, "Task")
	body["TaskMonitor"] = document.Child(uris.monitors.uri, c.id)
	if origin := c.task().Origin; origin != "" && c.model().profile.Update.Payload {
		// The body of the request is left out, since it may hold credentials.
		body["Payload"] = document.Object{"HttpOperation": http.MethodPost, "TargetUri": origin}
	}
	if c.handedOver() {
		job := document.Child(uris.jobs.uri, c.id)
		body["TaskState"], body["TaskStatus"], body["PercentComplete"] = machine.Completed, "OK", 100
		body["Messages"] = []extendedInfo{{
			MessageID: "Update.1.0.OperationTransitionedToJob", Message: "The update goes on as " + job + ".",
			MessageArgs: []string{job}, Severity: "OK",
		}}
	}
}

func showJob(c *call, body document.Object) { c.showProgress(body, "Job") }

func showQueuedJob(c *call, body document.Object) {
	task := c.task()
	body["JobState"], body["JobType"] = task.State, "FirmwareUpdate"
	if task.State == machine.Scheduled {
		body["JobState"] = "Scheduled"
	}
	if c.showsAsNew() {
		body["JobState"], body["PercentComplete"] = "New", 0
	}
	if task.Kind == machine.ConfigureBIOS {
		body["JobType"] = "BIOSConfiguration"
	}
	if task.Kind == machine.ExportConfiguration {
		body["JobType"] = "ExportConfiguration"
	}
	body["Message"] = fmt.Sprintf("%s: %s.", task.Kind, body["JobState"])
	if task.State == machine.Exception {
		message := failureMessages[task.Flash.Failure]
		body["JobState"], body["MessageId"], body["Message"] = "Failed", message.id, message.text
	}
}
