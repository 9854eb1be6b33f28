package controllertest

import (
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// Event is a recorded event. Object is Kind/name, and Type is Normal or Warning.
type Event struct{ Object, Type, Reason, Note string }

// Recorder keeps the events of controllers.
type Recorder struct {
	mu     sync.Mutex // guards events
	events []Event
}

// Take returns the events since the last call.
func (r *Recorder) Take() []Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	events := r.events
	r.events = nil
	return events
}

// Eventf records an event.
func (r *Recorder) Eventf(regarding, _ runtime.Object, eventType, reason, _, note string, args ...any) {
	object := regarding.(client.Object)
	name := scope.KindOf(object) + "/" + object.GetName()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, Event{name, eventType, reason, fmt.Sprintf(note, args...)})
}

// AnnotatedEventf records an event without its annotations.
func (r *Recorder) AnnotatedEventf(regarding, related runtime.Object, _ map[string]string,
	eventType, reason, action, note string, args ...any) {
	r.Eventf(regarding, related, eventType, reason, action, note, args...)
}
