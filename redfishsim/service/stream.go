package service

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

const (
	streamMediaType = "text/event-stream"
	// streamPatience is how long a reader may take over one event.
	streamPatience = 30 * time.Second
	// keepAliveInterval is the time between the comments that keep a client's read from timing out.
	keepAliveInterval = 10 * time.Second
)

// eventStream is a reply of server-sent events. Its subscription exists only while the reply is
// being sent, so a reply that a fault loses leaves none behind.
type eventStream struct {
	// ctx ends when the client has gone.
	ctx         context.Context
	service     *Service
	account     *machine.Account
	destination string
}

func (m *Model) bindEventStream() {
	service := m.tree.Follow(m.root(), "EventService")
	uri := document.Text(service, "ServerSentEventUri")
	if !strings.HasPrefix(uri, "/") || m.tree.Follow(service, "Subscriptions") == nil || m.resources[document.Key(uri)] != nil {
		return
	}
	m.add(uri).get = func(c *call) *Response {
		if !accepts(c.Header.Get("Accept"), streamMediaType) {
			return c.refuse(headerInvalid(http.StatusNotAcceptable, "Accept").because("accept " + streamMediaType))
		}
		if len(c.state.Events.Subscriptions) >= machine.MaxSubscriptions {
			return c.refuse(limitReached(machine.MaxSubscriptions))
		}
		reply := &Response{Status: http.StatusOK, mediaType: streamMediaType}
		if c.Method == http.MethodGet {
			reply.stream = &eventStream{
				ctx: c.ctx, service: c.service, account: c.account, destination: "redfish-sse://" + c.peer,
			}
		}
		return reply
	}
}

// send returns when the client has gone, or the subscription has ended.
func (s *eventStream) send(w http.ResponseWriter, writeHeader func()) error {
	subscription := s.subscribe()
	defer s.service.machine.Do(func(state *machine.State) { state.Events.Unsubscribe(subscription) })
	w.Header().Set("Connection", "close")
	writeHeader()
	if subscription == nil {
		return sever(w)
	}
	keepAlive := time.NewTicker(keepAliveInterval)
	defer keepAlive.Stop()
	for text := ": open\n\n"; ; {
		if err := flushText(w, text); err != nil {
			return errors.Join(err, sever(w))
		}
		select {
		case event, open := <-subscription.Stream.Events:
			if !open && subscription.Stream.Severed {
				return sever(w)
			}
			if !open {
				return nil
			}
			delivery, _ := s.service.model.delivery(machine.Subscription{Context: event.Context}, event.Event)
			text = fmt.Sprintf("id: %d\ndata: %s\n\n", event.Number, delivery.Body)
		case <-keepAlive.C:
			text = ": keep-alive\n\n"
		case <-s.ctx.Done():
			return s.ctx.Err()
		}
	}
}

// subscribe returns nil if, while a fault held the reply, the BMC went down or ran out of room,
// or the account ended.
func (s *eventStream) subscribe() (subscription *machine.Subscription) {
	s.service.machine.Do(func(state *machine.State) {
		if !state.Manager.Down && s.account.Enabled && state.Accounts.ByID(s.account.ID) == s.account {
			subscription, _ = state.Events.OpenStream(s.account, s.destination)
		}
	})
	return subscription
}

func flushText(w http.ResponseWriter, text string) error {
	control := http.NewResponseController(w)
	if err := control.SetWriteDeadline(time.Now().Add(streamPatience)); err != nil {
		return err
	}
	_, err := io.WriteString(w, text)
	return errors.Join(err, control.Flush())
}

// sever makes the server's last write fail, so that the client sees the stream break off, not end.
func sever(w http.ResponseWriter) error {
	return http.NewResponseController(w).SetWriteDeadline(time.Unix(1, 0))
}
