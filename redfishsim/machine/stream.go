package machine

import (
	"slices"
	"strconv"
)

// maxUnreadEvents is how far a stream's reader may fall behind before the stream ends.
const maxUnreadEvents = 256

// Stream is a subscription whose events go down the connection that asked for them.
type Stream struct {
	// Events is closed when the stream ends.
	Events <-chan StreamedEvent
	// Severed is set before that if the BMC went away, and so cannot end the reply in order.
	Severed bool

	send    chan StreamedEvent
	account *Account
}

// StreamedEvent is an event, with the Context that its subscription had at the time.
type StreamedEvent struct {
	Event
	Context string
}

// OpenStream adds a subscription that has a stream. It ends with [Events.Unsubscribe], when
// the BMC restarts, and when the account's sessions are closed.
func (e *Events) OpenStream(account *Account, destination string) (*Subscription, error) {
	send := make(chan StreamedEvent, maxUnreadEvents)
	return e.Subscribe(Subscription{
		Destination: destination, Context: "stream-" + strconv.Itoa(e.lastID+1),
		Format: "Event", RetryPolicy: "TerminateAfterRetries",
		Stream: &Stream{Events: send, send: send, account: account},
	})
}

func (e *Events) sendToStream(subscription *Subscription, event Event) {
	select {
	case subscription.Stream.send <- StreamedEvent{event, subscription.Context}:
	default:
		e.Unsubscribe(subscription) // A reader must not miss events without knowing.
	}
}

func (e *Events) severStreams() {
	for _, subscription := range slices.Clone(e.Subscriptions) {
		if subscription.Stream != nil {
			subscription.Stream.Severed = true
			e.Unsubscribe(subscription)
		}
	}
}

func (e *Events) closeStreamsOf(account *Account) {
	for _, subscription := range slices.Clone(e.Subscriptions) {
		if subscription.Stream != nil && subscription.Stream.account == account {
			e.Unsubscribe(subscription)
		}
	}
}
