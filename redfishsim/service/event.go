package service

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

// Delivery is an event on its way to one subscriber.
type Delivery struct {
	Destination string
	Headers     map[string]string
	Body        []byte
}

func (m *Model) bindEvents() {
	service := m.tree.Follow(m.root(), "EventService")
	subscriptions := m.tree.Follow(service, "Subscriptions")
	if subscriptions == nil {
		return
	}
	m.bindAction(m.at(service), testEventAction, journal.Write, submitTestEvent)

	collection := m.at(subscriptions)
	collection.op, collection.writer = journal.Subscribe, configureComponents
	member := m.bindCollection(collection, func(c *call) []string {
		return idsOf(c.state.Events.Subscriptions, func(s *machine.Subscription) string { return s.ID })
	})
	collection.post = func(c *call) *Response { return subscribe(c, member) }

	member.body = document.Object{
		"@odata.type": "#EventDestination.v1_13_0.EventDestination", "Name": "Subscription",
		"Protocol": "Redfish", "SubscriptionType": "RedfishEvent", "HttpHeaders": []any{},
	}
	member.addView(func(c *call, body document.Object) {
		s := c.state.Events.ByID(c.id)
		body["Destination"], body["Context"], body["EventFormatType"] = s.Destination, s.Context, s.Format
		body["DeliveryRetryPolicy"], body["RegistryPrefixes"] = s.RetryPolicy, append([]string{}, s.Registries...)
		if s.Stream != nil {
			body["SubscriptionType"] = "SSE"
		}
	})
	member.addEdit(func(c *call, e *edit) {
		var context string
		e.offer(fields{"Context": textField(&context)}, func() { c.state.Events.SetContext(c.state.Events.ByID(c.id), context) })
	})
	member.remove = func(c *call) *Response {
		c.state.Events.Unsubscribe(c.state.Events.ByID(c.id))
		return noContent()
	}
}

func subscribe(c *call, member *resource) *Response {
	s := machine.Subscription{Format: "Event", RetryPolicy: "TerminateAfterRetries"}
	var discard string
	problems := c.properties(fields{
		"Destination":         destinationField(&s.Destination),
		"Context":             textField(&s.Context),
		"Protocol":            choiceField(&discard, "Redfish"),
		"SubscriptionType":    choiceField(&discard, "RedfishEvent"),
		"EventFormatType":     choiceField(&s.Format, "Event", "MetricReport"),
		"DeliveryRetryPolicy": choiceField(&s.RetryPolicy, "TerminateAfterRetries", "SuspendRetries", "RetryForever", "RetryForeverWithBackoff"),
		"RegistryPrefixes":    listField(&s.Registries),
		"HttpHeaders":         headersField(&s.Headers),
	}, "Destination")
	if len(problems) > 0 {
		return c.refuse(problems...)
	}
	repeats := func(other *machine.Subscription) bool {
		return other.Destination == s.Destination && other.Context == s.Context
	}
	if c.model().profile.Events.Unique && slices.ContainsFunc(c.state.Events.Subscriptions, repeats) {
		reply := c.refuse(alreadyExists("EventDestination", "Destination", s.Destination), alreadyExists("EventDestination", "Context", s.Context))
		reply.Status = http.StatusBadRequest
		return reply
	}
	added, err := c.state.Events.Subscribe(s)
	if err != nil {
		return c.refuse(limitReached(machine.MaxSubscriptions))
	}
	return c.created(member, added.ID)
}

func destinationField(into *string) field {
	return textField(into).then(func() *flaw {
		if u, err := url.Parse(*into); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
			return badFormat("it must be an http or https URL")
		}
		return nil
	})
}

// headersField takes an array of objects, or the bare object that some clients send.
func headersField(into *map[string]string) field {
	const most = 16
	return func(value any) *flaw {
		items, isArray := value.([]any)
		if !isArray {
			items = []any{value}
		}
		*into = map[string]string{}
		for _, item := range items {
			headers, ok := item.(document.Object)
			if !ok {
				return wrongType("an array of objects")
			}
			for name, value := range headers {
				var text string
				if textField(&text)(value) != nil || len(name) > maxTextLength || len(*into) == most ||
					!httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(text) {
					return badFormat("it must hold at most " + strconv.Itoa(most) + " valid HTTP headers")
				}
				(*into)[name] = text
			}
		}
		return nil
	}
}

const testEventAction = "EventService.SubmitTestEvent"

func submitTestEvent(c *call) *Response {
	event := machine.Event{Kind: machine.TestEvent, Severity: "OK"}
	severity := choiceField(&event.Severity, "OK", "Warning", "Critical")
	problems := c.parameters(testEventAction, fields{
		"MessageId": textField(&event.MessageID), "Message": textField(&event.Message),
		"Severity": severity, "MessageSeverity": severity,
		"EventType": ignoredField, "EventId": ignoredField, "EventGroupId": ignoredField, "EventTimestamp": ignoredField,
		"MessageArgs": ignoredField, "OriginOfCondition": ignoredField,
	}, "MessageId")
	if len(problems) > 0 {
		return c.refuse(problems...)
	}
	c.state.Events.Emit(event)
	return noContent()
}

type eventRecord struct {
	MemberID          string `json:"MemberId"`
	EventID           string `json:"EventId"`
	EventType         string
	EventTimestamp    string
	MessageID         string `json:"MessageId"`
	Message           string
	MessageArgs       []string `json:",omitempty"`
	Severity          string
	MessageSeverity   string
	OriginOfCondition document.Object `json:",omitempty"`
}

// delivery words an event for a subscriber, and reports whether it wants it.
func (m *Model) delivery(to machine.Subscription, event machine.Event) (Delivery, bool) {
	number := strconv.Itoa(event.Number)
	record := eventRecord{MemberID: "0", EventID: number, EventType: "Alert", EventTimestamp: timestamp(event.Time), Severity: "OK"}
	about := func(uri, messageID, text string) {
		record.MessageID, record.Message = messageID, text
		record.MessageArgs, record.OriginOfCondition = []string{uri}, document.Link(uri)
	}
	switch event.Kind {
	case machine.TaskCompleted:
		about(m.taskURI(event.Task), "TaskEvent.1.0.TaskCompletedOK", "The task has completed.")
	case machine.TestEvent:
		record.MessageID, record.Message, record.Severity = event.MessageID, event.Message, event.Severity
	default:
		words := m.word(event.Kind, event.System, "")
		about(words.origin, words.id, words.text)
	}
	record.MessageSeverity = record.Severity
	registry, _, _ := strings.Cut(record.MessageID, ".")
	body := encode(document.Object{
		"@odata.type": "#Event.v1_7_0.Event", "Id": number, "Name": "Event", "Context": to.Context, "Events": []eventRecord{record},
	})
	return Delivery{Destination: to.Destination, Headers: to.Headers, Body: body}, len(to.Registries) == 0 || slices.Contains(to.Registries, registry)
}
