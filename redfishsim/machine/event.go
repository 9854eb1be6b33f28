package machine

import (
	"slices"
	"strconv"
	"time"
)

// MaxSubscriptions bounds the subscriptions of one BMC.
const MaxSubscriptions = 20

// EventKind says what happened.
type EventKind int

// The kinds of event. A TestEvent is one that somebody asked for.
const (
	PoweredOn EventKind = iota
	PoweredOff
	TaskCompleted
	TestEvent

	// The kinds below are only logged. Each comment says what the entry's Detail is.

	HostBooted           // the stage
	BIOSConfigured       // nothing
	FirmwareInstalled    // the version
	ManagerRestarted     // nothing
	DefaultsRestored     // nothing
	ClockSet             // nothing
	AccountCreated       // the user name
	AccountChanged       // the user name
	AccountDeleted       // the user name
	AccountLocked        // the user name
	MediaInserted        // the id of the drive
	MediaEjected         // the id of the drive
	DiagnosticsCollected // the report
	ResourceCreated      // the URI
	ResourceReplaced     // the URI
	ResourceRemoved      // the URI
)

// Event is something that subscribers are told.
type Event struct {
	Kind EventKind
	// Number and Time are set when the event is emitted.
	Number int
	Time   time.Time
	// System is the host whose power changed, and Task the one that completed.
	System int
	Task   *Task
	// MessageID, Message and Severity are those of a TestEvent.
	MessageID, Message, Severity string
}

// Subscription asks for events to be posted to a URL.
type Subscription struct {
	ID, Destination, Context string
	// Format is Event or MetricReport. Only the first gets events.
	Format      string
	RetryPolicy string
	// Registries limits the events to these message prefixes, unless empty.
	Registries []string
	// Headers go with each delivery, and may hold secrets.
	Headers map[string]string
	// Stream, unless nil, takes the events in place of the URL.
	Stream *Stream
}

// Events are the subscriptions of a BMC.
type Events struct {
	Subscriptions []*Subscription

	state             *State
	lastID, lastEvent int
}

// Subscribe gives subscription an id and adds it.
func (e *Events) Subscribe(subscription Subscription) (*Subscription, error) {
	if len(e.Subscriptions) >= MaxSubscriptions {
		return nil, ErrLimit
	}
	e.lastID++
	subscription.ID = strconv.Itoa(e.lastID)
	e.Subscriptions = append(e.Subscriptions, &subscription)
	e.state.touch()
	return &subscription, nil
}

// ByID returns a subscription, or nil.
func (e *Events) ByID(id string) *Subscription {
	return find(e.Subscriptions, func(s *Subscription) bool { return s.ID == id })
}

// SetContext changes the text that a subscriber gets back with each event.
func (e *Events) SetContext(subscription *Subscription, context string) {
	subscription.Context = context
	e.state.touch()
}

// Unsubscribe removes a subscription, if it is still there, and ends its stream.
func (e *Events) Unsubscribe(subscription *Subscription) {
	if !slices.Contains(e.Subscriptions, subscription) {
		return
	}
	if subscription.Stream != nil {
		close(subscription.Stream.send)
	}
	e.Subscriptions = without(e.Subscriptions, subscription)
	e.state.touch()
}

// Emit tells the subscribers of an event.
func (e *Events) Emit(event Event) {
	deliver := e.state.config.Hooks.Event
	if e.state.closed {
		return
	}
	e.lastEvent++
	event.Number, event.Time = e.lastEvent, e.state.Manager.Now()
	for _, subscription := range slices.Clone(e.Subscriptions) {
		if subscription.Stream != nil {
			e.sendToStream(subscription, event)
		} else if subscription.Format == "Event" && deliver != nil {
			deliver(*subscription, event)
		}
	}
}
