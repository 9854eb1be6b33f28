package bmc

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// subscriptionContext marks a subscription as made by an instance of this operator, or of metal-operator.
const subscriptionContext = "metal-operator"

// Subscriptions manages where a BMC sends its events.
type Subscriptions struct {
	conn  *Conn
	guard Guard
}

// Subscriptions returns the event controls.
func (c *Conn) Subscriptions(guard Guard) Subscriptions { return Subscriptions{c, guard} }

// Links are the URIs of a BMC's two subscriptions.
type Links struct{ Alerts, Metrics string }

type subscriptionResult struct {
	receiver string
	links    Links
	refusal  error
}

// PointAt makes receiver, a base URL, the only instance that gets the events of the BMC object
// with this name. If it is empty, none does. Links from a status are not trusted: they may be an earlier owner's.
func (s Subscriptions) PointAt(ctx context.Context, receiver, name string) (links Links, err error) {
	err = s.conn.do(withGuard(ctx, s.guard), func(client *gofish.APIClient) error {
		if last := s.conn.survey.subscriptions; last != nil && last.receiver == receiver {
			links = last.links
			return last.refusal
		}
		err := s.conn.withBackoff(idOf(ctx, "subscriptions", receiver, name), func() (err error) {
			links, err = s.point(client, receiver, name)
			return err
		})
		if failure, ok := errors.AsType[*Error](s.conn.classify(err)); err == nil || ok && failure.Refused() {
			s.conn.survey.subscriptions = &subscriptionResult{receiver, links, err}
		}
		return err
	})
	return links, err
}

func (s Subscriptions) point(client *gofish.APIClient, receiver, name string) (links Links, err error) {
	var service struct{ Subscriptions schemas.Link }
	if s.conn.root.EventService != "" {
		if _, err := getJSON(client, s.conn.root.EventService.String(), &service); err != nil {
			return links, err
		}
	}
	if service.Subscriptions == "" {
		return links, refusalf("the BMC has no event service")
	}
	existing, err := readMembers[schemas.EventDestination](s.conn, client, service.Subscriptions)
	if err != nil {
		return links, err
	}
	one := func(path string, format schemas.EventFormatType) (string, error) {
		var kept string
		for _, old := range slices.DeleteFunc(slices.Clone(existing), func(old *schemas.EventDestination) bool {
			return old.Context != subscriptionContext || !strings.HasSuffix(old.Destination, path)
		}) {
			if kept == "" && old.Destination == receiver+path {
				kept = old.ODataID
			} else if _, err := client.Delete(pathOf(old.ODataID)); err != nil { //nolint:bodyclose // gofish has closed it
				return kept, err
			}
		}
		if kept != "" || receiver == "" {
			return kept, nil
		}
		return s.subscribe(client, service.Subscriptions, receiver+path, format)
	}
	var metricsErr error
	links.Alerts, err = one("/serverevents/alerts/"+name, schemas.EventEventFormatType)
	links.Metrics, metricsErr = one("/serverevents/metricsreport/"+name, schemas.MetricReportEventFormatType)
	if err == nil {
		err = metricsErr
	}
	return links, err
}

// subscription has only what some vendor needs; gofish's own request has a retry policy, which iLO refuses.
type subscription struct {
	Destination, Context, Protocol string
	EventFormatType                schemas.EventFormatType `json:",omitempty"`
	// EventTypes is deprecated, but older BMCs demand it.
	EventTypes []string `json:",omitempty"`
}

func (s Subscriptions) subscribe(
	client *gofish.APIClient, collection schemas.Link, destination string, format schemas.EventFormatType,
) (uri string, err error) {
	const topic = "subscription"
	post := func(name string, format schemas.EventFormatType, types ...string) form {
		return form{name, func() error {
			body := subscription{destination, subscriptionContext, "Redfish", format, types}
			answer, err := s.conn.send(client, write{method: http.MethodPost, uri: collection.String(), body: body})
			var created schemas.Entity
			_ = decode(answer.body, &created) // the reply need not have a body
			uri = pathOf(cmp.Or(answer.header.Get("Location"), created.ODataID))
			return err
		}}
	}
	forms := []form{post("format", format), post("format and types", format, "MetricReport")}
	if format == schemas.EventEventFormatType {
		forms = []form{post("format", format), post("format and types", format, "Alert"), post("types", "", "Alert")}
	}
	// Once a form has worked, a refusal is about something else, such as a full table, unless it names these properties.
	_, proven := s.conn.knownForms[topic]
	err = s.conn.tryForms(topic, func(failure *Error) bool {
		named := strings.Contains(failure.Message, "EventTypes") || strings.Contains(failure.Message, "EventFormatType")
		return failure.Status == http.StatusBadRequest && (named || !proven)
	}, forms...)
	if err == nil && uri == "" {
		err = errors.New("the reply does not name the new subscription")
	}
	return uri, err
}
