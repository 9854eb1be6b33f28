package bmc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// TaskProgress is what the state of a task means, whatever a vendor calls it.
type TaskProgress int

// The meanings. A state that is not known counts as running.
const (
	TaskRunning TaskProgress = iota
	// TaskPending has not begun, or waits for a boot without saying so.
	TaskPending
	// TaskAwaitsBoot has staged its image.
	TaskAwaitsBoot
	TaskDone
	TaskFailed
	// TaskGone is no longer found, which says nothing of how it ended.
	TaskGone
)

// UpdateTask is the task of an update, or the job that does its work.
type UpdateTask struct {
	v1alpha1.UpgradeTask
	Progress TaskProgress
	// Message is what it says of itself.
	Message string
	// Started is by the BMC's clock, and zero if it does not say.
	Started time.Time

	// listedAs is its id in the task service, which its job need not share.
	listedAs string
}

// taskResource has what a Task, a Job and a job of iDRAC say of themselves.
type taskResource struct {
	URI                   string `json:"@odata.id"`
	Name, TaskMonitor     string
	TaskState, TaskStatus string
	JobState, JobStatus   string
	StartTime, Message    string
	PercentComplete       int32
	Messages              []schemas.ErrExtendedInfo
	Payload               struct {
		TargetURI string `json:"TargetUri"`
	}
	Task  schemas.Link
	Error struct {
		Messages []schemas.ErrExtendedInfo `json:"@Message.ExtendedInfo"`
	} `json:"error"`
}

// taskNamedIn prefers the task to its monitor, which may end before the task does.
func taskNamedIn(answer reply) string {
	var body taskResource
	_ = decode(answer.body, &body) // a 202 need not have a body
	if !strings.Contains(body.URI, "/Tasks/") && body.TaskState == "" {
		body.URI = ""
	}
	return clip(pathOf(cmp.Or(body.URI, body.Task.String(), answer.header.Get("Location"), body.TaskMonitor)))
}

var (
	progressOfState = map[string]TaskProgress{
		"Pending": TaskPending, "Scheduled": TaskAwaitsBoot, "RebootPending": TaskAwaitsBoot, "PendingActivation": TaskAwaitsBoot,
		"Completed": TaskDone, "Exception": TaskFailed, "Killed": TaskFailed, "Cancelled": TaskFailed,
		"Failed": TaskFailed, "CompletedWithErrors": TaskFailed, "RebootFailed": TaskFailed,
	}
	// saysAwaitsBoot fits messages of DMTF's registries, and iDRAC's for a job that is scheduled.
	saysAwaitsBoot = regexp.MustCompile(`\.(AwaitToActivate|AwaitToUpdate|ResetRequired|RestartRequired|JCP001)$`)
	namesUpdate    = regexp.MustCompile(`(?i)firmware|update|upgrade|flash`)
)

func (f Firmware) describeTask(uri string, resource taskResource) UpdateTask {
	state, health := cmp.Or(resource.TaskState, resource.JobState), cmp.Or(resource.TaskStatus, resource.JobStatus)
	task := UpdateTask{
		UpgradeTask: v1alpha1.UpgradeTask{URI: clip(uri), State: clip(state), Status: clip(health), PercentComplete: resource.PercentComplete},
		Progress:    progressOfState[state],
		Message:     clip(f.conn.redact(explain(&schemas.Error{ExtendedInfos: resource.Messages, Message: resource.Message}))),
	}
	task.Started, _ = time.Parse(time.RFC3339, resource.StartTime) // it may have none
	awaits := slices.ContainsFunc(resource.Messages, func(message schemas.ErrExtendedInfo) bool { return saysAwaitsBoot.MatchString(message.MessageID) })
	switch {
	case task.Progress == TaskDone && health == string(schemas.CriticalHealth):
		task.Progress = TaskFailed
	case awaits && state != "Running" && task.Progress < TaskAwaitsBoot:
		task.Progress = TaskAwaitsBoot
	}
	return task
}

// Task reads how an update stands. The URI that it returns is the one to read next.
func (f Firmware) Task(ctx context.Context, uri string) (task UpdateTask, err error) {
	err = f.do(ctx, func(client *gofish.APIClient) (err error) {
		task, _, err = f.readTask(client, uri)
		return err
	})
	return task, err
}

// KeepsJobs reports whether a BIOS image is staged only as long as its task, or the job of that, can be found.
func (f Firmware) KeepsJobs() bool { return f.style.queuesJobs }

// readTask follows a task to the job that has taken its work over.
func (f Firmware) readTask(client *gofish.APIClient, uri string) (task UpdateTask, isUpdate bool, err error) {
	task, resource, err := f.readOneTask(client, uri)
	isUpdate = strings.Contains(resource.Payload.TargetURI, "UpdateService") || namesUpdate.MatchString(resource.Name)
	var jobs []string
	for _, message := range resource.Messages {
		if strings.HasSuffix(message.MessageID, ".OperationTransitionedToJob") && len(message.MessageArgs) > 0 {
			jobs, isUpdate = []string{pathOf(message.MessageArgs[0])}, true
			task.Progress = TaskGone // unless its job is found
		}
	}
	undecided := task.Progress == TaskGone || isUpdate && task.Progress < TaskAwaitsBoot
	if manager := f.managerURI(); f.style.queuesJobs && undecided && manager != "" {
		jobs = []string{path.Join(manager, "Jobs", path.Base(task.URI)), path.Join(manager, "Oem/Dell/Jobs", path.Base(task.URI))}
	}
	for _, job := range jobs {
		if err != nil {
			break
		}
		var found UpdateTask
		if found, _, err = f.readOneTask(client, job); err == nil && found.Progress != TaskGone {
			return found, isUpdate, nil
		}
	}
	return task, isUpdate, err
}

func (f Firmware) managerURI() string {
	if managers := f.system.links.Links.ManagedBy; len(managers) > 0 {
		return managers[0].String()
	}
	return f.manager
}

// readOneTask goes by the state in the body. Only a monitor that has none is judged by its HTTP status.
func (f Firmware) readOneTask(client *gofish.APIClient, uri string) (UpdateTask, taskResource, error) {
	var resource taskResource
	answer, err := get(client, uri)
	if refusal, ok := errors.AsType[*schemas.Error](err); ok {
		resource.Error.Messages = refusal.ExtendedInfos
	} else if err == nil && json.Valid(answer.body) {
		err = decode(answer.body, &resource)
	}
	if resource.TaskState != "" {
		uri = cmp.Or(pathOf(resource.URI), uri)
	}
	task, verdict := f.describeTask(uri, resource), resource.Error.Messages
	switch err = f.conn.classify(err); {
	// iLO reports the success of a task as an error.
	case len(verdict) > 0 && strings.HasSuffix(verdict[0].MessageID, ".Success"):
		task.State, task.Progress, err = "Completed", TaskDone, nil
	case HasStatus(err, http.StatusNotFound, http.StatusGone):
		task.Progress, err = TaskGone, nil
	// A monitor ends with the reply that the request itself would have got.
	case HasStatus(err, http.StatusBadRequest) && isMonitor(uri):
		task.State, task.Progress, task.Message, err = "Exception", TaskFailed, err.Error(), nil
	case err == nil && task.State == "" && answer.status != http.StatusAccepted && isMonitor(uri):
		task.Progress = TaskGone
	}
	return task, resource, err
}

func isMonitor(uri string) bool { return strings.Contains(strings.ToLower(uri), "mon") }

func (f Firmware) readTasks(client *gofish.APIClient, survey *UpdateSurvey) error {
	var service struct{ Tasks schemas.Link }
	if f.conn.root.Tasks != "" {
		if _, err := getJSON(client, f.conn.root.Tasks.String(), &service); err != nil {
			return err
		}
	}
	links, err := memberLinks(client, service.Tasks)
	if err != nil {
		return err
	}
	for _, link := range links {
		survey.TaskIDs = append(survey.TaskIDs, clip(path.Base(link)))
		task, isUpdate, err := f.readTask(client, link)
		if err != nil && !isRefusal(err) {
			return err
		}
		if isUpdate {
			task.listedAs = clip(path.Base(link))
			survey.Tasks = append(survey.Tasks, task)
		}
	}
	return nil
}

// Since returns the updates that are not among those with the earlier ids, or are at work although they are.
// A BMC that restarts may use an id again.
func (s UpdateSurvey) Since(earlier []string) []UpdateTask {
	return slices.DeleteFunc(slices.Clone(s.Tasks), func(task UpdateTask) bool {
		return slices.Contains(earlier, task.listedAs) && task.Progress != TaskRunning
	})
}
