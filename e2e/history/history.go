// Package history records what happened in a scenario, from sources that the
// operator does not control: the API server's watches and audit log, the
// simulator's journal, and the lab's own hand.
package history

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// History is a snapshot of the evidence, complete up to Taken unless it has Gaps.
type History struct {
	Taken time.Time
	// Changes are in the API server's order within each kind.
	Changes []Change
	// Calls are those of the instances and the actors, and the writes of everyone else.
	Calls []Call
	Fleet Fleet
	Proxy Proxy
	// Processes are the runs of the instances' replicas.
	Processes []Process
	// Actors are the runs of the actors' programs. Their Sender is the actor's name.
	Actors []Process
	// Faults are the times in which faults were in place, oldest first.
	Faults []Fault
	// Logs are set only for a scenario that asserts on them.
	Logs []LogLine
	// Gaps describe evidence that is known to be missing.
	Gaps []string
}

// Fault is one time in which a fault was in place, on BMCs or on the API server.
type Fault struct {
	Name string
	// Does says what it does, and to which requests.
	Does string
	// BMCs are those that it is limited to, if any.
	BMCs []string
	When Span
	// Fired counts the firings under its name, up to its end.
	Fired int
}

// LogLine is a line that an instance or an actor printed.
type LogLine struct {
	Sender string
	// Time is when the lab read it.
	Time time.Time
	Text string
}

// Fleet is what the simulator saw.
type Fleet struct {
	// Addresses maps a BMC's name to its host:port.
	Addresses map[string]string
	// MACs maps a BMC's name to its MAC address.
	MACs     map[string]string
	Requests []journal.Entry
	// States begin with the first state of each BMC.
	States []BMCState
	// Fired counts the firings of each fault that was set.
	Fired map[string]int
	// Rules are the faults that the simulators know, whoever set them.
	Rules []fault.Report
	// Passwords maps a BMC's name to the password that it started with, and Credentials are those that were sent or issued since.
	Passwords   map[string]string
	Credentials []redfishsim.Credential
	// ProfileFired is [redfishsim.Fleet.ProfileFirings]. It is set only in a scenario's last history.
	ProfileFired map[string]map[string]int
	// HasPassword reports whether an account has a password. It is set only in a scenario's last history.
	HasPassword func(bmc, user, password string) bool
}

// BMCState is the state of a BMC after a change.
type BMCState struct {
	BMC  string
	Time time.Time
	redfishsim.State
}

// Mark is a point in a history.
type Mark struct {
	Time            time.Time
	Changes, States int
}

// End marks the end of the history.
func (h *History) End() Mark { return Mark{h.Taken, len(h.Changes), len(h.Fleet.States)} }

// Span is a time that is known only within bounds, or a period. A zero Until is open.
type Span struct{ From, Until time.Time }

// Change is one version of an object, or its deletion.
type Change struct {
	// Object is the new version, or the last one if Deleted. It is shared, and must not be changed.
	Object  *unstructured.Unstructured
	Deleted bool
	// When bounds the moment of the change. It comes from the audit event of the write,
	// because a watch event arrives later and cannot be ordered against the journal.
	When Span
	// By is the instance/replica that made the change, if one did.
	By string

	resource schema.GroupResource
}

// Call is one request to the API server.
type Call struct {
	// From is instance/replica, or empty for a caller that is no instance.
	From string
	// Actor is the name of the caller, if that is an actor.
	Actor           string
	Verb            string
	Resource        schema.GroupVersionResource
	Subresource     string
	Namespace, Name string
	// Selector is the label selector of a list or a watch.
	Selector string
	// Status is 0 until the call is answered.
	Status int
	// Fenced means that an instance's fence, an admission policy, refused the write.
	Fenced bool
	// When is from receipt to completion.
	When Span
	// Written are the objects that a successful write left, or removed.
	Written []Written
	// Fault is set if a fault touched the call. Status and When stay the API server's own, and are unset if it never got the call.
	Fault *CallFault

	// ID is that of the call's audit events.
	ID string
}

// IsWrite reports whether the verb changes something.
func (c Call) IsWrite() bool { return c.Verb != "get" && c.Verb != "list" && c.Verb != "watch" }

// IsInDoubt reports whether a write may have taken effect although it has no Written.
// When a caller hangs up, the API server logs a failure, and etcd may still commit.
func (c Call) IsInDoubt() bool {
	return c.IsWrite() && (c.Status == 0 || c.Status == http.StatusRequestTimeout || c.Status >= http.StatusInternalServerError)
}

// HasWatched reports whether an instance has opened a watch on our API group since a time.
func HasWatched(calls []Call, instance string, since time.Time) bool {
	return slices.ContainsFunc(calls, func(call Call) bool {
		return call.Verb == "watch" && call.Status == http.StatusOK && call.Resource.Group == v1alpha1.Group &&
			InstanceOf(call.From) == instance && call.When.From.After(since)
	})
}

// Written is an object as the reply to a write showed it.
type Written struct {
	Namespace, Name, UID string
	// The fields up to Text are unset where the reply to a deletion had only a Status.
	Version             uint64
	Kind                string
	Labels, Annotations map[string]string
	Spec                json.RawMessage
	// Text is what an Event says.
	Text string

	Created bool
	Removed bool
}

// Ending says how a process ended.
type Ending string

// The endings. A running process has none.
const (
	// Stopped means that it exited when asked to.
	Stopped Ending = "stopped"
	// Killed means that the lab killed it on purpose.
	Killed Ending = "killed"
	// Deposed means that it exited once it had lost its lease.
	Deposed Ending = "deposed"
	// Crashed means that it exited unasked, or that it failed or hung when it was asked to stop.
	Crashed Ending = "crashed"
)

// Process is one run of a replica.
type Process struct {
	// Sender is instance/replica.
	Sender string
	Life   Span
	Pauses []Span
	// Ending is set, and Asked is when the lab began to end it, if the lab did.
	Ending Ending
	Asked  time.Time
	// Farewell has the exit status and the last output of a process that crashed.
	Farewell string
	// Hung means that it was killed because it did not stop when asked.
	Hung bool
	// Flags are the names of those that it was started with, without dashes or values.
	Flags []string
	// RenewDeadline is how long it may lead without renewing its lease, if its flags say so.
	RenewDeadline time.Duration
	// FirmwareTimeout is how long it waits for an update, and DefaultRetries how often it repeats a failed one, if its flags say so.
	FirmwareTimeout time.Duration
	DefaultRetries  int
	// Output is what it printed. It is set only in a scenario's last history.
	Output string
	// OutputCut means that it printed more than the lab keeps, so that Output is only the end.
	OutputCut bool
}

// PausedSince reports whether the process is paused, and since when.
func (p Process) PausedSince() (time.Time, bool) {
	if len(p.Pauses) == 0 {
		return time.Time{}, false
	}
	last := p.Pauses[len(p.Pauses)-1]
	return last.From, last.Until.IsZero()
}

// IsActor tells an actor from a replica, whose name has a number.
func IsActor(sender string) bool { return sender != "" && !strings.Contains(sender, "/") }

// InstanceOf returns the instance of a sender.
func InstanceOf(sender string) string {
	instance, _, _ := strings.Cut(sender, "/")
	return instance
}

// Contains reports whether t is in the span, ends included.
func (s Span) Contains(t time.Time) bool {
	return !t.Before(s.From) && (s.Until.IsZero() || !t.After(s.Until))
}
