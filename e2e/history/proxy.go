package history

import (
	"path"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Proxy is what the faults of the API server did to watches. What they did to a call is in [Call.Fault].
type Proxy struct {
	// Stalls are in the order of their beginnings.
	Stalls []Stall
	// Fired counts the firings of each fault that was set.
	Fired map[string]int
}

// CallFault is a call as its sender saw it, where a fault stood between it and the API server.
type CallFault struct {
	// Name is that of the fault, or those of several that took hold together.
	Name string
	// When is from the call's arrival at the proxy to its answer or its end.
	When Span
	// Status is 0 unless the sender was answered.
	Status int
}

// Sent returns when the call arrived, which is before the API server got it if a fault held it.
func (c Call) Sent() time.Time {
	if c.Fault != nil {
		return c.Fault.When.From
	}
	return c.When.From
}

// Answer returns the status that the sender got, or 0.
func (c Call) Answer() int {
	if c.Fault != nil {
		return c.Fault.Status
	}
	return c.Status
}

// Target returns the resource of a call with the object's name, such as servers/node/status.
func (c Call) Target() string {
	return path.Join(c.Resource.Resource, c.Namespace, c.Name, c.Subresource)
}

// Stall is a time in which a fault kept a replica from learning of changes to a kind.
type Stall struct {
	Sender   string
	Resource schema.GroupResource
	Fault    string
	Cause    StallCause
	// Object is the namespace/name in the event that was kept back, if the cause is one event.
	Object string
	// When ends with the event's delivery or its stream; for the other causes, with the replica's next watch of that kind.
	When Span
}

// StallCause says what a fault did to a watch.
type StallCause string

// The causes.
const (
	EventHeld    StallCause = "event held"
	EventDelayed StallCause = "event delayed"
	WatchDropped StallCause = "ended"
	WatchExpired StallCause = "expired"
	// WatchRefused is a call to watch that was not answered with a stream at once.
	WatchRefused StallCause = "refused"
)
