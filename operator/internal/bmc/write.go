package bmc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// write is a PATCH or a POST.
type write struct {
	method, uri string
	body        any
	// tags are those of the resource, or of the owner of an action.
	tags entityTags
	task taskPolicy
}

// taskPolicy says how far a write that gets 202 follows its task.
type taskPolicy int

const (
	awaitTask taskPolicy = iota
	// checkTask reads it once: it ends only with the host's next boot or change of power.
	checkTask
	// ignoreTask is for a BMC that is about to restart.
	ignoreTask
)

// entityTags are a resource's ETag header and its @odata.etag. Either may be empty, and some BMCs let them differ.
type entityTags struct{ header, body string }

// ifMatch is one value to try for If-Match. An empty one leaves the header out.
type ifMatch struct{ form, value string }

func (t entityTags) candidates() []ifMatch {
	tag := cmp.Or(t.header, t.body)
	strong := strings.Replace(strings.TrimPrefix(tag, "W/"), `-gzip"`, `"`, 1)
	var distinct []ifMatch
	for _, next := range []ifMatch{
		{"as read", tag}, {"strong", strong}, {"unquoted", strings.Trim(strong, `"`)}, {"from the body", t.body},
	} {
		if next.value != "" && !slices.ContainsFunc(distinct, func(old ifMatch) bool { return old.value == next.value }) {
			distinct = append(distinct, next)
		}
	}
	return append(distinct, ifMatch{"none", ""}, ifMatch{"any", "*"})
}

func refusesTag(failure *Error) bool {
	return HasStatus(failure, http.StatusPreconditionFailed, http.StatusPreconditionRequired) ||
		failure.Status == http.StatusBadRequest && strings.Contains(failure.codes, "Precondition")
}

// send sends a write with the If-Match that the BMC takes, and follows its task.
func (c *Conn) send(client *gofish.APIClient, w write) (answer reply, err error) {
	request := client.PatchWithHeaders
	if w.method == http.MethodPost {
		request = client.PostWithHeaders
	}
	forms := convert(w.tags.candidates(), func(tag ifMatch) form {
		return form{tag.form, func() (err error) {
			headers := map[string]string{}
			if tag.value != "" {
				headers["If-Match"] = tag.value
			}
			answer, err = replyOf(request(pathOf(w.uri), w.body, headers))
			return err
		}}
	})
	// What works without a tag to send says nothing about the resources that have one.
	topic := fmt.Sprint("If-Match of ", w.method, w.tags != entityTags{})
	if err = c.tryForms(topic, refusesTag, forms...); err != nil || answer.status != http.StatusAccepted || w.task == ignoreTask {
		return answer, err
	}
	return answer, c.followTask(client, answer, w.task)
}

// patch reads the resource for its tags first. One that is not found may be made by the PATCH, as AMI's Bios/SD is.
func (c *Conn) patch(client *gofish.APIClient, uri string, body any, task taskPolicy) (reply, error) {
	tags, err := getJSON(client, uri, &struct{}{})
	if err != nil && !HasStatus(c.classify(err), http.StatusNotFound) {
		return reply{}, err
	}
	return c.send(client, write{method: http.MethodPatch, uri: uri, body: body, tags: tags, task: task})
}

// taskReport is the part of a Task that says how it stands.
type taskReport struct {
	URI         string `json:"@odata.id"`
	TaskMonitor string
	TaskState   schemas.TaskState
	Messages    []schemas.ErrExtendedInfo
}

// followTask returns an error only for a task that has failed. Of one that goes on, or cannot be read,
// the caller's read-back is the judge.
func (c *Conn) followTask(client *gofish.APIClient, answer reply, policy taskPolicy) error {
	var task taskReport
	_ = json.Unmarshal(answer.body, &task) // a 202 need not have a body
	monitor := cmp.Or(answer.header.Get("Location"), task.TaskMonitor)
	if monitor == "" && task.TaskState != "" {
		monitor = task.URI
	}
	deadline := time.Now().Add(maxTaskWait)
	for reads := 0; !hasFailed(task.TaskState); reads++ {
		running := task.TaskState != schemas.CompletedTaskState && (answer.status == http.StatusAccepted || task.TaskState != "")
		if monitor == "" || !running || reads > 0 && (policy == checkTask || !c.pause(answer, deadline)) {
			return nil
		}
		var err error
		if answer, err = get(client, monitor); err != nil {
			// A monitor ends with the reply that the request itself would have got.
			if err = c.classify(err); HasStatus(err, http.StatusBadRequest, http.StatusConflict, http.StatusInternalServerError) {
				return c.afterStart(err)
			}
			return nil
		}
		task = taskReport{}
		_ = json.Unmarshal(answer.body, &task) // nor need a monitor's reply be a Task
	}
	reason := redact(c.target.Password, explain(&schemas.Error{ExtendedInfos: task.Messages, Message: "it gives no reason"}))
	return &Error{
		Status: http.StatusBadRequest, started: true,
		Message: fmt.Sprintf("the BMC accepted the request, but its task ended as %s: %.300s", task.TaskState, reason),
	}
}

func hasFailed(state schemas.TaskState) bool {
	return slices.Contains([]schemas.TaskState{"Exception", "Killed", "Cancelled"}, state)
}

// pause waits until a task is to be read again. It returns false at once if that would be after the deadline.
func (c *Conn) pause(last reply, deadline time.Time) bool {
	const shortest = 500 * time.Millisecond
	next, _ := schemas.ParseRetryAfter(last.header.Get("Retry-After"))
	wait := max(time.Until(next), shortest)
	if wait > time.Until(deadline) {
		return false
	}
	select {
	case <-time.After(wait):
		return true
	case <-c.stopped.Done():
		return false
	}
}
