package service

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// taskURIs are the parents under which a task shows. A vendor's job is the same
// task under another URI.
type taskURIs struct {
	tasks, monitors, jobs *resource
	// simpleUpdate takes the URI of an image, and upload the image in a multipart form.
	simpleUpdate, upload *resource
}

func (m *Model) taskID(task *machine.Task) string {
	if m.profile.BIOS.Jobs {
		return fmt.Sprintf("JID_%012d", task.Number)
	}
	return strconv.Itoa(task.Number)
}

// taskURI returns "" if the model has no task service.
func (m *Model) taskURI(task *machine.Task) string {
	if m.tasks.tasks == nil {
		return ""
	}
	return document.Child(m.tasks.tasks.uri, m.taskID(task))
}

// taskIDs lists what the task service shows.
func taskIDs(c *call) []string {
	return c.idsOfTasks(func(task *machine.Task) bool { return !c.isPurged(task) })
}

// jobIDs lists what a vendor's jobs show. A job outlives a purged task, unless the image never got that far.
func jobIDs(c *call) []string {
	return c.idsOfTasks(func(task *machine.Task) bool { return !c.isPurged(task) || task.State != machine.Exception })
}

func (c *call) idsOfTasks(shown func(*machine.Task) bool) []string {
	var ids []string
	for _, task := range c.state.Tasks.All {
		if lost := task.RestartedBMC && c.model().profile.Update.LosesTask; !lost && shown(task) {
			ids = append(ids, c.model().taskID(task))
		}
	}
	return ids
}

func (c *call) isPurged(task *machine.Task) bool {
	return c.model().profile.Update.PurgesTask && task.Flash != nil && task.Flash.System != nil && task.State != machine.Running
}

// task returns the task that the request's URI names.
func (c *call) task() *machine.Task {
	all := c.state.Tasks.All
	return all[slices.IndexFunc(all, func(task *machine.Task) bool { return c.model().taskID(task) == c.id })]
}

func (m *Model) bindTasks() {
	service := m.tree.Follow(m.root(), "Tasks")
	tasks := m.tree.Follow(service, "Tasks")
	if tasks == nil {
		return
	}
	m.tasks.tasks = m.bindTaskCollection(tasks, "#Task.v1_7_0.Task", taskIDs, showTask)
	m.tasks.monitors = m.bindMembers(document.Child(document.URI(service), "TaskMonitors"), taskIDs)
	m.tasks.monitors.get = monitorTask

	if jobs := m.tree.Follow(m.tree.Follow(m.root(), "JobService"), "Jobs"); jobs != nil {
		m.tasks.jobs = m.bindTaskCollection(jobs, "#Job.v1_2_0.Job", jobIDs, showJob)
	}
	if queue := m.tree.At(document.Child(m.manager.uri, "Jobs")); queue != nil && m.profile.BIOS.Jobs {
		m.at(queue).op, m.at(queue).writer = journal.WriteBIOS, configureComponents
		member := m.bindTaskCollection(queue, "#DellJob.v1_2_0.DellJob", jobIDs, showQueuedJob)
		m.at(queue).post = func(c *call) *Response { return queueJob(c, member) }
		for _, service := range m.ofType("DellJobService") {
			service.writer = configureComponents
			m.bindAction(service, deleteQueueAction, journal.WriteBIOS, deleteJobQueue)
		}
	}
}

func (m *Model) bindTaskCollection(
	collection document.Object, odataType string, ids func(*call) []string, show func(*call, document.Object),
) *resource {
	member := m.bindCollection(m.at(collection), ids)
	member.body = document.Object{"@odata.type": odataType}
	member.addView(func(c *call, body document.Object) {
		task := c.task()
		body["Name"], body["StartTime"] = m.taskName(task), timestamp(task.Start)
		body["PercentComplete"] = c.state.Tasks.Percent(task)
		if task.Over() {
			body["EndTime"] = timestamp(task.End)
		}
		show(c, body)
	})
	member.remove = func(c *call) *Response {
		c.state.Tasks.Delete(c.task())
		return noContent()
	}
	return member
}

const deleteQueueAction = "DellJobService.DeleteJobQueue"

// deleteJobQueue deletes one job, or all of them.
func deleteJobQueue(c *call) *Response {
	var id string
	all := []string{"JID_CLEARALL", "JID_CLEARALL_FORCE"}
	known := fields{"JobID": choiceField(&id, slices.Concat(all, jobIDs(c))...)}
	if problems := c.parameters(deleteQueueAction, known, "JobID"); len(problems) > 0 {
		return c.refuse(problems...)
	}
	for _, task := range slices.Clone(c.state.Tasks.All) {
		if slices.Contains(all, id) || c.model().taskID(task) == id {
			c.state.Tasks.Delete(task)
		}
	}
	body := document.Object{"@Message.ExtendedInfo": c.model().extendedInfo(success())}
	return &Response{Status: http.StatusOK, Body: encode(body)}
}

// queueJob schedules BIOS values that were staged without an apply time.
func queueJob(c *call, member *resource) *Response {
	var uri string
	var target *resource
	known := fields{"TargetSettingsURI": textField(&uri).then(func() *flaw {
		target, _ = c.model().route(http.MethodGet, uri)
		if target == nil || target.op != journal.WriteBIOS && target.op != journal.SetBoot || target.system < 0 {
			return badFormat("it must be the settings object of a BIOS or of its boot sources")
		}
		return nil
	})}
	if problems := c.properties(known, "TargetSettingsURI"); len(problems) > 0 {
		return c.refuse(problems...)
	}
	reply := c.created(member, c.model().taskID(c.state.Systems[target.system].BIOS.Schedule()))
	reply.Status = http.StatusOK
	return reply
}

// monitorTask answers 202 until the task is over.
func monitorTask(c *call) *Response {
	task := c.at(c.model().tasks.tasks, c.id)
	switch {
	case c.task().State == machine.Running && c.model().profile.Update.MonitorEndsEarly:
	case !c.task().Over() && !c.handedOver():
		reply := task.replyWithNotes(http.StatusAccepted)
		reply.location = c.uri()
		return reply
	case c.model().profile.Update.MonitorError && c.task().State == machine.Exception:
		return c.refuse(badRequest("GeneralError", "The update failed."))
	case c.model().profile.Update.MonitorError:
		return c.refuse(success())
	}
	return task.replyWithNotes(http.StatusOK)
}
